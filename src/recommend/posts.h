#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/analyzer.h"
#include "base/time.h"

namespace adlda {

/// A post's word counts and inferred topics. The words are not yet weighted by IDF, since that changes with
/// the candidates.
struct AnalyzedPost {
  std::uint64_t record = 0;  // The post's position in its input, counted from 0, or its serial in a store.
  std::string name;          // The post's id, or its group's id if it belongs to a group.
  bool has_group = false;
  std::string author;
  std::optional<Instant> time;
  std::string excerpt;

  /// True if the post's category must not be recommended. Such a post has no words or topics.
  bool is_hidden = false;
  std::vector<Term> known;
  /// The words that the model lacks, with their counts. They are kept because a new name is often what a post
  /// is about.
  std::vector<std::pair<std::string, double>> unknown;
  /// The characters of a Chinese post that are in none of its words, such as those of a word that no list
  /// has.
  std::string leftovers;
  /// The topics with their shares. Very small shares are left out.
  std::vector<std::pair<TopicId, float>> topics;
};

/// Fills in `is_hidden`, the words, the leftovers and the topics. The other fields are left for the caller to
/// set.
AnalyzedPost analyze_post(const Analyzer& analyzer, const TokenizedText& text);

/// Returns the start of `text`, up to the given number of characters, with private data masked.
std::string excerpt_of(std::string_view text, std::size_t characters);

}  // namespace adlda
