#pragma once

#include "evaluate/coherence.h"

namespace adlda {

/// A header, and a line for each of the topics in `shown`.
std::string topic_table(const WordLists& topics, std::span<const Coherence> scores,
                        std::span<const std::size_t> shown);

/// The words between spaces, without control characters that a terminal would obey.
std::string printable(const std::vector<std::string>& words);

}  // namespace adlda
