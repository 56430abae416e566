#pragma once

#include <memory>

#include "model/inferencer.h"
#include "model/topic_model.h"

namespace adlda {

/// The probability of each topic being the document's one topic. Nothing in it is random.
std::unique_ptr<Inferencer> make_mixture_inferencer(const TopicModel& model);

}  // namespace adlda
