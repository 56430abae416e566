#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "text/vocabulary.h"

namespace adlda {

/// Finds the words and names that a word breaker cut up: pieces that stand together far more often than
/// chance would have them, and among changing neighbours. docs/words.md gives the rule. The order of the runs
/// does not matter.
class WordFinder {
 public:
  /// A run of Chinese characters should come once however often it was reposted.
  void add_run(std::span<const std::string_view> pieces);

  /// Adds to `learned`, in an order that depends on the words alone.
  void find(Vocabulary& learned) const;

 private:
  Vocabulary pieces_;
  std::vector<std::uint32_t> text_;  // Of piece ids, with a gap after each run.
};

}  // namespace adlda
