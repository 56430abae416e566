#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace adlda {

/// A candidate in a list, with the reasons why it is there.
struct Recommendation {
  std::string id;
  double score = 0;
  std::vector<std::size_t> topics;     // Those that add most to the score, the largest first,
  std::vector<std::string> words{};    // and likewise the words.
  std::string category{};              // The user's name for the first of the topics.
  std::string text{};                  // An excerpt, if one was asked for.
  std::vector<std::string> because{};  // The ids of the user's clicked items that add most.
  bool is_popular = false;             // Whether popularity adds most.
};

/// How many topics, and how many words, are given as reasons.
constexpr std::size_t num_reasons = 3;

struct RecommendedList {
  std::string query;
  std::vector<Recommendation> matches;  // The best first.

  // Serialization, for sending a list to rank 0.
  void write(Bytes& out) const;
  static RecommendedList read(ByteReader& in);
};

/// Receives the lists in the queries' order, some at a time.
using ListsVisitor = std::function<void(std::span<const RecommendedList>)>;

}  // namespace adlda
