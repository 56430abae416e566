#include "text/tokenizer.h"

#include "base/unicode.h"
#include "base/white_space.h"
#include "text/cleaning.h"
#include "text/learned_words.h"
#include "text/word_breaker.h"

namespace adlda {

std::string TokenizerSettings::folded(std::string_view word) const {
  if (kind == TokenizerKind::spaces) return std::string(word);
  std::string text = fold(word);
  if (kind == TokenizerKind::weibo && rules.cleans_posts) simplify(text);
  return text;
}

void TokenizerSettings::add_stop_words(std::string_view list) {
  const std::string text = folded(list);
  std::vector<std::string_view> words;
  split_fields(text, words);
  for (const std::string_view word : words) stop_words.add(word);
}

void TokenizerSettings::write(Bytes& out) const {
  put_varint(out, static_cast<std::uint64_t>(kind));
  stop_words.write(out);
  dictionary.write(out);
}

TokenizerSettings TokenizerSettings::read(ByteReader& in) {
  TokenizerSettings settings;
  settings.kind = static_cast<TokenizerKind>(in.below(names_of(TokenizerKind{}).size()));
  settings.stop_words = Vocabulary::read(in);
  settings.dictionary = Dictionary::read(in);
  return settings;
}

Tokenizer::Tokenizer(const TokenizerSettings& settings, ListWatch* watch, const KnownBreaks* known)
    : settings_(settings),
      watch_(watch),
      known_(known),
      breaker_(settings.kind == TokenizerKind::spaces ? nullptr : std::make_unique<WordBreaker>()) {}

Tokenizer::Tokenizer(Tokenizer&& other) noexcept = default;
Tokenizer::~Tokenizer() = default;

std::string_view Tokenizer::wording(std::string_view text) {
  const bool is_post = settings_.kind == TokenizerKind::weibo;
  folded_ =
      is_post && settings_.rules.cleans_posts ? settings_.folded(without_html(text)) : settings_.folded(text);
  if (is_post) blank_weibo_markup(folded_, settings_.rules.labels);
  return folded_;
}

std::span<const std::string_view> Tokenizer::pieces(std::string_view wording) {
  tokens_.clear();
  for (const Dictionary::Piece& piece : settings_.dictionary.cut(wording)) {
    if (piece.is_entry) {
      tokens_.push_back(piece.text);
    } else if (known_ != nullptr && !known_->empty()) {
      known_->append_words(piece.text, *breaker_, tokens_);
    } else {
      breaker_->append_words(piece.text, tokens_);
    }
  }
  return tokens_;
}

bool Tokenizer::is_dropped_character(std::string_view token) const {
  return settings_.drops_single_characters && is_single_ideograph(token) &&
         !settings_.kept_characters.contains(token);
}

std::span<const std::string_view> Tokenizer::tokens(std::string_view text) {
  if (settings_.kind == TokenizerKind::spaces) {
    split_fields(text, tokens_);
  } else {
    pieces(wording(text));
    join_learned(settings_.learned_words, tokens_);
  }
  std::erase_if(tokens_,
                [&](std::string_view token) { return is_stop_word(token) || is_dropped_character(token); });
  return tokens_;
}

}  // namespace adlda
