#pragma once

#include <functional>
#include <span>

#include "adlda/index.h"

namespace adlda {

/// At most this many topics, words and clicked items (each) are listed to explain a match.
constexpr std::size_t num_reasons = 3;

struct RecommendedList {
  std::string query;
  std::vector<Match> matches;  // The best first.
};

/// A line of `adlda recommend`. A list from mixes has no words, and more digits in its scores.
std::string json_line(const RecommendedList& list, bool is_from_text, bool has_excerpts);

/// Receives the lists in batches, in the order of the queries.
using ListsVisitor = std::function<void(std::span<const RecommendedList>)>;

}  // namespace adlda
