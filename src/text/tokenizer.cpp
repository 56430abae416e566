#include "text/tokenizer.h"

#include "text/unicode.h"
#include "text/weibo_markup.h"
#include "text/white_space.h"
#include "text/word_breaker.h"

namespace adlda {

void TokenizerSettings::add_stop_words(std::string_view list) {
  const std::string text = kind == TokenizerKind::spaces ? std::string(list) : fold(list);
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

Tokenizer::Tokenizer(const TokenizerSettings& settings)
    : settings_(settings),
      breaker_(settings.kind == TokenizerKind::spaces ? nullptr : std::make_unique<WordBreaker>()) {}

Tokenizer::Tokenizer(Tokenizer&& other) noexcept = default;
Tokenizer::~Tokenizer() = default;

std::span<const std::string_view> Tokenizer::tokens(std::string_view text) {
  if (settings_.kind == TokenizerKind::spaces) {
    split_fields(text, tokens_);
  } else {
    folded_ = fold(text);
    if (settings_.kind == TokenizerKind::weibo) blank_weibo_markup(folded_);
    tokens_.clear();
    for (const Dictionary::Piece& piece : settings_.dictionary.cut(folded_)) {
      if (piece.is_entry) {
        tokens_.push_back(piece.text);
      } else {
        breaker_->append_words(piece.text, tokens_);
      }
    }
  }
  std::erase_if(tokens_, [&](std::string_view token) { return is_stop_word(token); });
  return tokens_;
}

}  // namespace adlda
