#pragma once

#include <span>
#include <vector>

#include "text/vocabulary.h"

namespace adlda {

class WordBreaker;

/// Runs of Chinese characters that ICU has already broken, as learning words does. Its dictionary is most of
/// the time of tokenising, and this spares a second search. No result depends on what it holds.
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
