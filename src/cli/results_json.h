#pragma once

#include <string>

#include "evaluate/review.h"
#include "jobs/evaluation.h"
#include "trends/change.h"
#include "trends/timeline.h"

// What `--json` prints, and what Python makes its tables from.
namespace adlda {

std::string topics_json(const TopicModel& model, const TopWords& top);
std::string evaluation_json(const Evaluation& result, const Review& review, const std::string& edit_command);
std::string changes_json(const std::vector<TopicChange>& changes);
std::string timeline_json(const Timeline& timeline, const TopicModel& model);

}  // namespace adlda
