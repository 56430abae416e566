#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/aligned.h"
#include "base/unicode.h"

namespace adlda {

constexpr std::size_t ideograph_bytes = 3;
/// The ideographs of the basic plane, which are the ones that the list has.
constexpr bool is_common_ideograph(char32_t code) { return code >= 0x3400 && code <= 0x9FFF; }

/// Calls `visit(bytes, characters)` for each run of common ideographs.
template <class Visit>
void for_each_chinese_run(std::string_view text, Visit visit) {
  std::u16string run;
  for (std::size_t at = 0; at <= text.size();) {
    const Character next = at < text.size() ? first_character(text.substr(at)) : Character{0, 1};
    if (is_common_ideograph(next.code)) {
      run += static_cast<char16_t>(next.code);
    } else if (const std::size_t size = ideograph_bytes * run.size(); size > 0) {
      visit(text.substr(at - size, size), run);
      run.clear();
    }
    at += next.size;
  }
}

/// The Chinese words that are compiled in, as a unigram model. A cost is minus a log-probability.
class WordList {
 public:
  /// Made on first use.
  static const WordList& packaged();

  struct Step {
    float cost = 0;  // Of the rest of the run.
    std::uint32_t length = 0;
  };
  /// Viterbi: `steps[i]` becomes the first word of the likeliest split of `run` from character i on.
  void split(std::u16string_view run, std::vector<Step>& steps) const;
  /// That of the likeliest split.
  float cost_of(std::u16string_view run) const;
  bool contains(std::string_view word) const;

 private:
  /// The words are a trie. A first character's node is its code, and the others are in a hash table.
  struct Node {
    std::uint32_t parent = 0;
    char16_t character = 0;  // 0 in a free slot.
    std::uint16_t cost = 0;  // In fixed point. 0 where no word ends.
  };

  WordList();
  void add(std::string_view word, double frequency);
  /// The child of `parent`, or the free slot where it belongs.
  std::uint32_t child_of(std::uint32_t parent, char16_t character) const;

  AlignedVector<Node> nodes_;
};

}  // namespace adlda
