#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/analyzer.h"
#include "base/time.h"

namespace adlda {

/// A post as its model sees it, before its words are weighted by IDF.
struct AnalyzedPost {
  std::uint64_t record = 0;  // Its number in its input, from 0.
  std::string name;          // Its id, or its group's if it has one.
  bool has_group = false;
  std::optional<Instant> time;
  std::string excerpt;

  bool is_hidden = false;  // Its category is never recommended. It then has no words or topics.
  std::vector<Term> known;
  std::vector<std::pair<std::string, double>> unknown;  // They count too: new names often carry the subject.
  std::vector<std::pair<TopicId, float>> topics;        // The larger shares.
};

/// Fills in the words and topics. The caller knows the fields before them.
AnalyzedPost analyze_post(const Analyzer& analyzer, const TokenizedText& text);

/// The first so many characters of `text`, with private data masked.
std::string excerpt_of(std::string_view text, std::size_t characters);

}  // namespace adlda
