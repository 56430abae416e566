#include "corpus/text_survey.h"

#include <fmt/ranges.h>

#include "base/random.h"
#include "base/strings.h"
#include "base/white_space.h"
#include "text/languages/languages.h"
#include "text/non_words.h"

namespace adlda {
namespace {

constexpr std::size_t most_surveyed = 2048;
constexpr std::size_t sampled_bytes = 1024;  // Of each text.
/// With so much unsegmented text, a corpus is segmented again. Less is left out, to keep the user's own
/// tokens.
constexpr double least_raw_share = 0.05;
/// The share of the texts that a language or a kind of noise must have to count.
constexpr double least_notable_share = 0.02;
/// Tokens may have been filtered by another stop list, which leaves some of ours.
constexpr double least_unfiltered_share = 0.25;
constexpr std::size_t least_notable_texts = 5;

}  // namespace

void TextSurvey::add(std::string_view text) {
  if (text.empty()) return;
  bytes_ += text.size();
  if (has_sentence(text)) {
    bytes_with_sentences_ += text.size();
    if (++num_with_sentences_ <= most_surveyed) of_sentences_.add(shortened(text, sampled_bytes));
  }
  const std::uint64_t hash = scramble(++num_texts_);
  if (hash > bound_) return;
  sample_.emplace_back(hash, shortened(text, sampled_bytes));
  if (text.size() > sampled_bytes)
    sample_.back().second.resize(sample_.back().second.size() - 3);  // Its "...".
  if (sample_.size() <= most_surveyed) return;
  bound_ /= 2;
  std::erase_if(sample_, [&](const auto& sampled) { return sampled.first > bound_; });
}

TokenizerKind TextSurvey::kind() const {
  TextKindVote vote;
  for (const auto& [hash, text] : sample_) vote.add(text);
  const bool has_raw_part =
      static_cast<double>(bytes_with_sentences_) > least_raw_share * static_cast<double>(bytes_);
  return vote.winner() == TokenizerKind::spaces && has_raw_part ? of_sentences_.winner() : vote.winner();
}

std::vector<std::vector<std::string>> TextSurvey::sampled_words(TokenizerKind kind) const {
  TokenizerSettings settings;
  settings.kind = kind;
  settings.rules = tokenizer_rules.back();
  Tokenizer tokenizer(settings);
  std::vector<std::vector<std::string>> texts;
  for (const auto& [hash, text] : sample_) {
    TextKindVote own_kind;
    if (kind == TokenizerKind::weibo) own_kind.add(text);
    if (own_kind.winner() ==
        TokenizerKind::weibo) {  // Its language is known, and breaking it would take time.
      texts.emplace_back();
      continue;
    }
    const std::span words =
        kind == TokenizerKind::spaces ? tokenizer.tokens(text) : tokenizer.pieces(tokenizer.wording(text));
    texts.emplace_back(words.begin(), words.end());
  }
  return texts;
}

TextFindings TextSurvey::findings(TokenizerKind kind, bool keeps_function_words, Messages& messages) const {
  TextFindings findings{kind};
  const bool is_raw = kind != TokenizerKind::spaces;
  const std::vector<std::vector<std::string>> texts = sampled_words(kind);
  if (!is_raw) {
    const auto noisy = static_cast<std::size_t>(std::ranges::count_if(
        texts, [](const auto& words) { return std::ranges::any_of(words, is_non_word); }));
    const bool is_noisy =
        noisy >= least_notable_texts &&
        static_cast<double>(noisy) >= least_notable_share * static_cast<double>(texts.size());
    findings.has_non_words = is_noisy || num_with_sentences_ > 0;
    if (is_noisy)
      messages.note(
          fmt::format("punctuation and links are dropped; {} keeps them", opt::tokenizer.set_to("spaces")));
    if (num_with_sentences_ > 0) {
      messages.warn(
          fmt::format("{} among the tokens {} unsegmented sentences, which are left out; {} would split them",
                      counted(num_with_sentences_, "text"), num_with_sentences_ == 1 ? "has" : "have",
                      opt::tokenizer.set_to("weibo")));
    }
  }
  if (keeps_function_words) return findings;
  FoundLanguages found = find_languages(texts, is_raw ? least_notable_share : least_unfiltered_share);
  constexpr std::size_t enough_to_tell = 200;
  if (kind == TokenizerKind::words && found.names.empty() && texts.size() >= enough_to_tell) {
    messages.note(
        fmt::format("the text shows the function words of no language that adlda knows; {} can list them",
                    opt::stopwords));
  }
  // Raw text loses these two anyway.
  if (is_raw)
    std::erase_if(found.names, [](std::string_view name) { return name == "English" || name == "Chinese"; });
  if (found.names.empty()) return findings;
  messages.note(fmt::format("the function words of {} are dropped; {} keeps them",
                            fmt::join(found.names, ", "), opt::keep_function_words));
  findings.function_words = std::move(found.function_words);
  return findings;
}

}  // namespace adlda
