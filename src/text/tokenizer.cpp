#include "text/tokenizer.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "base/private_data.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "text/cleaning.h"
#include "text/joining.h"
#include "text/non_words.h"
#include "text/word_breaker.h"

namespace adlda {

namespace {

/// Nearly every post has commas and full stops, and an index has stars in place of private data.
bool tells_a_subject(char32_t code) {
  return code > ' ' && !is_among(code, U"\u3000,，.。*") && !is_ascii_alphanumeric(code);
}

}  // namespace

std::string TokenizerSettings::folded(std::string_view word) const {
  if (kind == TokenizerKind::spaces) return std::string(word);
  std::string text = fold(word);
  // Folding splits the Thai vowel sara am in two, and ICU's dictionary then knows none of its words.
  if (rules.cleans_any_text && text.find('\xE0') != std::string::npos)
    boost::replace_all(text, "\u0E4D\u0E32", "\u0E33");
  if (kind == TokenizerKind::weibo && rules.cleans_posts) simplify(text);
  if (kind == TokenizerKind::weibo && rules.keeps_words_whole) simplify_by_context(text);
  return text;
}

bool TokenizerSettings::can_keep_whole(std::string_view word) const {
  return has_letter(word) ||
         (rules.keeps_words_whole && word.size() > 1 && std::ranges::all_of(word, is_ascii_alphanumeric));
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

Tokenizer::Tokenizer(const TokenizerSettings& settings, ListWatch* watch)
    : settings_(settings),
      watch_(watch),
      breaker_(settings.kind == TokenizerKind::spaces
                   ? nullptr
                   : std::make_unique<WordBreaker>(settings.rules.keeps_words_whole)) {}

Tokenizer::Tokenizer(Tokenizer&& other) noexcept = default;
Tokenizer::~Tokenizer() = default;

std::string_view Tokenizer::wording(std::string_view text) {
  const bool is_post = settings_.kind == TokenizerKind::weibo;
  const TokenizerRules& rules = settings_.rules;
  folded_ = text;
  if ((is_post && rules.drops_noise) || rules.cleans_any_text) blank_links(folded_);
  if ((is_post && rules.cleans_posts) || rules.cleans_any_text)
    folded_ = without_html(folded_, /*balances_tags=*/!rules.cleans_any_text);
  folded_ = settings_.folded(folded_);
  if (rules.cleans_any_text) with_markup_ = folded_;  // Half of an address would look like markup.
  titles_.clear();
  if (is_post) blank_weibo_markup(folded_, rules.labels, rules.drops_noise, titles_);
  if (rules.cleans_any_text) {
    blank_private(with_markup_, folded_);
    blank_bare_links(folded_);
  } else if (rules.drops_noise) {
    blank_private_by_third_rules(folded_);
  }
  return folded_;
}

std::span<const std::string_view> Tokenizer::pieces(std::string_view wording) {
  tokens_.clear();
  for (const Dictionary::Piece& piece : settings_.dictionary.cut(wording)) {
    if (piece.is_entry) {
      tokens_.push_back(piece.text);
    } else {
      breaker_->append_words(piece.text, tokens_);
    }
  }
  return tokens_;
}

bool Tokenizer::has_break_before(std::size_t token) const {
  const std::string_view gap(tokens_[token - 1].end(), tokens_[token].begin());
  constexpr std::array<std::string_view, 7> breaks{"#", "!", "?", "//", "。", "【", "】"};
  return !gap.empty() && std::ranges::any_of(breaks, [&](std::string_view mark) {
    return gap.find(mark) != std::string_view::npos;
  });
}

bool Tokenizer::is_dropped_character(std::string_view token) const {
  return settings_.drops_single_characters && is_single_ideograph(token) &&
         !settings_.kept_characters.contains(token);
}

std::span<const std::string_view> Tokenizer::tokens(std::string_view text) {
  stop_words_.clear();
  cut_text_ = settings_.kind == TokenizerKind::spaces ? text : wording(text);
  if (settings_.kind == TokenizerKind::spaces) {
    split_fields(text, tokens_);
    if (settings_.rules.drops_non_words) std::erase_if(tokens_, is_non_word);
  } else {
    pieces(cut_text_);
    if (settings_.drops_spam() && is_scrambled(tokens_)) {
      cut_text_ = {};
      titles_.clear();
      return {};
    }
    join_learned(settings_.learned_words, tokens_);
    if (settings_.rules.keeps_words_whole) {
      join_symbols(folded_, tokens_);
      join_strays(settings_.kept_characters, tokens_);
    }
  }
  std::erase_if(tokens_, [&](std::string_view token) {
    if (!is_stop_word(token)) return is_dropped_character(token);
    stop_words_.push_back(token);
    return true;
  });
  return tokens_;
}

std::string Tokenizer::leftovers() const {
  std::string found;
  bool is_chinese = false;
  const auto add = [&](std::string_view text, const auto& is_in_word) {
    for (; !text.empty(); text.remove_prefix(first_character(text).size)) {
      const auto [code, size] = first_character(text);
      is_chinese = is_chinese || (size > 1 && is_ideograph(code));
      if (tells_a_subject(code) && !is_in_word(text.data())) found += text.substr(0, size);
    }
  };
  // Both lists of words are in the order of the text.
  const auto is_in = [](std::span<const std::string_view>& words, const char* place) {
    while (!words.empty() && words[0].end() <= place) words = words.subspan(1);
    return !words.empty() && words[0].begin() <= place;
  };
  std::span<const std::string_view> kept = tokens_;
  std::span<const std::string_view> stopped = stop_words_;
  add(cut_text_, [&](const char* place) { return is_in(kept, place) || is_in(stopped, place); });
  if (!titles_.empty()) add(without_private(titles_), [](const char*) { return false; });
  return is_chinese ? found : "";
}

TokenizedText Tokenizer::tokenize(std::string_view text, std::span<const Token> words) {
  const std::span found = text.empty() ? std::span<const std::string_view>() : tokens(text);
  TokenizedText result{text, {}, text.empty() ? nullptr : this};
  result.tokens.reserve(found.size() + words.size());
  for (const std::string_view word : found) result.tokens.push_back({word});
  for (const Token& token : words) {
    if (!is_stop_word(token.word)) result.tokens.push_back(token);
  }
  return result;
}

}  // namespace adlda
