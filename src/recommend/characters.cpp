#include "recommend/characters.h"

#include "base/unicode.h"

namespace adlda {

void CharacterCounter::add_word(std::string_view word, double count) {
  const double before = chinese_;
  while (!word.empty()) {
    const auto [code, size] = first_character(word);
    word.remove_prefix(size);
    if (size == 1 || code >= num_character_codes || !is_ideograph(code)) continue;
    terms_.push_back({word_at(code), count});
    chinese_ += count;
  }
  if (chinese_ == before) other_words_ += count;
}

void CharacterCounter::add_leftovers(std::string_view leftovers) {
  while (!leftovers.empty()) {
    const auto [code, size] = first_character(leftovers);
    leftovers.remove_prefix(size);
    if (code >= num_character_codes) continue;
    terms_.push_back({word_at(code), 1});
    chinese_ += size > 1 && is_ideograph(code) ? 1 : 0;
  }
}

std::vector<Term> CharacterCounter::take() {
  collect(terms_);
  std::vector<Term> counts = terms_;  // The room that `terms_` has grown serves the next post.
  terms_.clear();
  return counts;
}

}  // namespace adlda
