#pragma once

#include "adlda/analysis.h"
#include "evaluate/coherence.h"
#include "trends/change.h"

namespace adlda {

/// A header, and a line for each of the topics in `shown`.
std::string topic_table(const WordLists& topics, std::span<const Coherence> scores,
                        std::span<const std::size_t> shown, const Curation& curation);

/// The topics that differ, or only the new ones, and how many have each status.
std::string change_table(const std::vector<TopicChange>& changes, bool only_new);

/// What was found of each category when it was learned, and what to check if that leaves a precision open.
std::string category_table(std::span<const Category> categories);

/// A topic's words, after the name that the user gave it, if any.
std::string labelled(const CuratedTopic& topic, const std::vector<std::string>& words);

/// Joins the words with spaces, and replaces control characters, which a terminal would interpret.
std::string printable(std::vector<std::string> words);

}  // namespace adlda
