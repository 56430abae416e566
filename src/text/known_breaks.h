#pragma once

#include <span>
#include <vector>

#include "text/vocabulary.h"

namespace adlda {

class WordBreaker;

/// A cache of ICU's word breaks for runs of Chinese characters, filled while learning words. ICU's dictionary
/// search dominates the time of tokenizing, and this avoids repeating it. It never changes a result.
class KnownBreaks {
 public:
  /// `pieces` are what the word breaker gave for `run` alone.
  void add(std::string_view run, std::span<const std::string_view> pieces);

  /// The same as `breaker.append_words`.
  void append_words(std::string_view text, WordBreaker& breaker, std::vector<std::string_view>& words) const;

  bool empty() const { return ends_.empty(); }

 private:
  Vocabulary runs_;
  std::vector<std::uint64_t> ends_;  // By run: a bit for each character that ends a piece.
};

}  // namespace adlda
