#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "text/vocabulary.h"

namespace adlda {

/// Finds words and names that the word breaker split up: sequences of pieces that co-occur far more often
/// than by chance, with varied neighbours. docs/words.md gives the rule. The order of the runs does not
/// matter.
class WordFinder {
 public:
  /// Chinese words, those and the packaged list's compounds, or phrases of Latin words.
  enum class Sought { words, words_and_compounds, phrases };
  explicit WordFinder(Sought sought) : sought_(sought) {}

  /// Add each distinct run only once, however often it was reposted.
  void add_run(std::span<const std::string_view> pieces);

  /// Adds to `learned`, in an order that depends on the words alone.
  void find(Vocabulary& learned) const;

 private:
  Sought sought_;
  Vocabulary pieces_;
  std::vector<std::uint32_t> text_;  // Piece ids, with a separator after each run.
};

}  // namespace adlda
