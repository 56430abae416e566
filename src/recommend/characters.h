#pragma once

#include "corpus/terms.h"

namespace adlda {

/// A character's id is its code point. Those beyond Unicode's basic plane are not matched by themselves.
constexpr std::size_t num_character_codes = 1 << 16;

/// Counts the characters by which Chinese posts are matched, one post after another.
class CharacterCounter {
 public:
  CharacterCounter() { terms_.reserve(128); }

  /// Counts each Chinese character of a word that the post has `count` times.
  void add_word(std::string_view word, double count);
  void add_leftovers(std::string_view leftovers);
  /// Ends a post, and returns its counts. These terms hold code points in their `word` field.
  std::vector<Term> take();

  /// Of all posts so far: the Chinese characters, as a fraction of those and of the words that have none.
  double chinese_fraction() const { return chinese_ > 0 ? chinese_ / (chinese_ + other_words_) : 0; }

 private:
  std::vector<Term> terms_;
  double chinese_ = 0;
  double other_words_ = 0;
};

}  // namespace adlda
