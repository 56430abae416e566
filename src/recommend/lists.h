#pragma once

#include <functional>
#include <span>

#include "adlda/index.h"

namespace adlda {

/// How many topics, and how many words, are given as the reasons for a match.
constexpr std::size_t num_reasons = 3;

struct RecommendedList {
  std::string query;
  std::vector<Match> matches;  // The best first.
};

/// Receives the lists in the queries' order, some at a time.
using ListsVisitor = std::function<void(std::span<const RecommendedList>)>;

}  // namespace adlda
