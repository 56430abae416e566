#include "records/text_kind.h"

#include <algorithm>

#include "base/unicode.h"
#include "base/white_space.h"

namespace adlda {
namespace {

/// Few Chinese words are longer.
constexpr std::size_t longest_word = 4;

bool is_clause_mark(char32_t code) {
  return std::u32string_view(U",.!?;:，。！？；：、…،।").find(code) != std::u32string_view::npos;
}

struct Field {
  explicit Field(std::string_view text) {
    for (char32_t before = 0; !text.empty(); text.remove_prefix(first_character(text).size)) {
      const char32_t code = first_character(text).code;
      ideographs += is_ideograph(code) ? 1 : 0;
      unspaced += is_unspaced(code) && !is_ideograph(code) ? 1 : 0;
      has_letter |= is_letter(code);
      ends_clause = is_clause_mark(code);
      has_chinese_mark |= ends_clause && is_ideograph(before) && code != ':';
      before = code;
    }
  }

  std::size_t ideographs = 0;
  std::size_t unspaced = 0;  // Of the other scripts without spaces.
  bool has_letter = false;
  bool ends_clause = false;
  bool has_chinese_mark = false;
};

}  // namespace

TokenizerKind TextKindVote::kind_of(std::string_view text) {
  constexpr std::array<std::string_view, 12> commonest{"the", "a",   "an",  "of",   "to", "in",
                                                       "is",  "and", "for", "with", "on", "I"};
  constexpr std::size_t longest_unspaced_word = 16;
  split_fields(text, fields_);
  std::size_t in_words = 0;  // Characters of the scripts without spaces.
  std::size_t in_clauses = 0;
  std::size_t unspaced = 0;
  int attached_marks = 0;  // Less the marks that stand alone, as a tokenizer leaves them.
  bool has_mark = false;
  for (const std::string_view token : fields_) {
    const Field field(token);
    const bool is_clause =
        field.has_chinese_mark || field.ideographs + (fields_.size() == 1 ? 1 : 0) > longest_word ||
        field.unspaced > longest_unspaced_word || (fields_.size() == 1 && field.unspaced > longest_word);
    (is_clause ? in_clauses : in_words) += field.ideographs + field.unspaced;
    unspaced += field.unspaced;
    attached_marks += !field.ends_clause ? 0 : field.has_letter ? 1 : -1;
    has_mark |= field.ends_clause;
  }
  if (in_clauses > in_words) return 10 * unspaced > in_clauses ? TokenizerKind::words : TokenizerKind::weibo;
  const bool is_title = !has_mark && !fields_.empty() && fields_[0][0] >= 'A' && fields_[0][0] <= 'Z' &&
                        std::ranges::find_first_of(fields_, commonest) != fields_.end();
  const bool has_html =
      text.find("</p>") != std::string_view::npos || text.find("</div>") != std::string_view::npos;
  return in_words == 0 && (attached_marks > 0 || is_title || has_html) ? TokenizerKind::words
                                                                       : TokenizerKind::spaces;
}

void TextKindVote::add(std::string_view text) {
  votes_.at(static_cast<std::size_t>(kind_of(text))) += text.size();
}

// Raw text often shows no sign of it, while tokens hardly ever look raw. And `weibo` reads English too.
TokenizerKind TextKindVote::winner() const {
  const auto [tokens, raw, chinese] = votes_;
  if (2 * (raw + chinese) <= tokens) return TokenizerKind::spaces;
  return 4 * chinese > raw ? TokenizerKind::weibo : TokenizerKind::words;
}

}  // namespace adlda
