#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/choices.h"
#include "text/dictionary.h"
#include "text/list_watch.h"
#include "text/tokenized_text.h"
#include "text/vocabulary.h"
#include "text/weibo_labels.h"

namespace adlda {

class WordBreaker;

/// The tokenizer behaviour that no option controls. A stored file records its rules' number and keeps using
/// them (format 1 implies rules 1), so any change to tokenization needs a new row in `tokenizer_rules`.
struct TokenizerRules {
  std::uint64_t number;
  bool cleans_posts = false;  // Whether `weibo` removes HTML and simplifies traditional characters.
  bool reads_any_word_list =
      false;  // Whether lists in table cells or JSON, and non-jieba dictionaries, are read.
  std::span<const WeiboLabel> labels{};
  /// Whether the packaged word list is used, and symbols, strays, phrases and listed numbers make words.
  bool keeps_words_whole = false;
  /// Whether private data goes, and under `weibo` also link titles, location tags and spam.
  bool drops_noise = false;
  /// Whether `spaces` drops punctuation, links and unsegmented sentences.
  bool drops_non_words = false;
  /// Whether `words` too drops links and HTML, private data is sought in any spelling, and HTML
  /// is read in the same way under every libxml2.
  bool cleans_any_text = false;
};
inline constexpr auto second_labels = std::span(weibo_labels).first(num_second_labels);
inline constexpr std::array tokenizer_rules{
    TokenizerRules{.number = 1, .labels = std::span(weibo_labels).first(num_first_labels)},
    TokenizerRules{.number = 2, .cleans_posts = true, .reads_any_word_list = true, .labels = second_labels},
    TokenizerRules{.number = 3,
                   .cleans_posts = true,
                   .reads_any_word_list = true,
                   .labels = second_labels,
                   .keeps_words_whole = true,
                   .drops_noise = true},
    TokenizerRules{.number = 4, .reads_any_word_list = true, .drops_non_words = true},
    TokenizerRules{.number = 5,
                   .cleans_posts = true,
                   .reads_any_word_list = true,
                   .labels = weibo_labels,
                   .keeps_words_whole = true,
                   .drops_noise = true,
                   .cleans_any_text = true}};
/// Under these, `spaces` leaves all tokens as they are, and earlier builds can open the file.
inline constexpr TokenizerRules rules_of_spaces = tokenizer_rules[1];
inline constexpr TokenizerRules rules_of_noisy_tokens = tokenizer_rules[3];

/// Everything that determines tokenization. A model stores it, so that new text is tokenized the same way.
struct TokenizerSettings {
  TokenizerKind kind = TokenizerKind::spaces;
  Vocabulary stop_words;
  Dictionary dictionary;
  TokenizerRules rules = rules_of_spaces;
  bool learns_words = false;  // From the text that a model is trained or updated on.
  Vocabulary learned_words;
  bool drops_single_characters = false;
  Vocabulary kept_characters;   // Those that are not dropped.
  Vocabulary found_stop_words;  // Those of `stop_words` that the languages of the corpus have brought.

  bool drops_spam() const { return kind == TokenizerKind::weibo && rules.drops_noise; }

  /// Normalizes a word from a list in the same way as text.
  std::string folded(std::string_view word) const;
  /// Whether a dictionary may list the folded `word`.
  bool can_keep_whole(std::string_view word) const;

  /// Adds the white-space-separated words of `list`, folded if the tokenizer folds.
  void add_stop_words(std::string_view list);

  /// The fields that every version of the stored files has.
  void write(Bytes& out) const;
  static TokenizerSettings read(ByteReader& in);
};

/// Not thread-safe: each thread makes its own. What it is given must outlive it.
class Tokenizer {
 public:
  explicit Tokenizer(const TokenizerSettings& settings, ListWatch* watch = nullptr);
  Tokenizer(Tokenizer&& other) noexcept;
  ~Tokenizer();

  /// The tokens of UTF-8 `text`, valid until the next call and as long as `text` is.
  std::span<const std::string_view> tokens(std::string_view text);
  /// The tokens of `text`, and then those of `words` that are no stop words.
  TokenizedText tokenize(std::string_view text, std::span<const Token> words = {});
  /// The characters of the last text that are in no token and no stop word, with those of the titles of its
  /// links and videos, but without other markup, private data, spaces, digits and Latin letters. It is empty
  /// unless the text has a Chinese character.
  std::string leftovers() const;
  /// Whether that token of the last text starts or follows a hashtag, a sentence or a quoted post.
  bool starts_passage(std::size_t token) const { return settings_.drops_spam() && has_break_before(token); }

  /// The first two steps of `tokens`, for learning words: folded text without markup, and its pieces by the
  /// dictionary and the word breaker. Each is valid until the next call.
  std::string_view wording(std::string_view text);
  std::span<const std::string_view> pieces(std::string_view wording);

  bool is_stop_word(std::string_view word) const {
    if (watch_ != nullptr) watch_->see(word);
    return settings_.stop_words.size() > 0 && settings_.stop_words.contains(word);
  }

 private:
  bool has_break_before(std::size_t token) const;
  bool is_dropped_character(std::string_view token) const;

  const TokenizerSettings& settings_;
  ListWatch* watch_;
  std::unique_ptr<WordBreaker> breaker_;
  std::string folded_;
  std::string with_markup_;
  std::string titles_;
  std::string_view cut_text_;  // What the tokens and the stop words are views of.
  std::vector<std::string_view> tokens_;
  std::vector<std::string_view> stop_words_;
};

}  // namespace adlda
