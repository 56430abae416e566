#include "corpus/text_survey.h"

#include <fmt/ranges.h>

#include "base/random.h"
#include "base/shuffle.h"
#include "base/strings.h"
#include "base/white_space.h"
#include "base/wire.h"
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

/// Of the texts that are not empty, in one block or in all before it.
struct TextCounts {
  std::uint64_t texts = 0;
  std::uint64_t bytes = 0;
  std::uint64_t with_sentences = 0;
  std::uint64_t bytes_with_sentences = 0;

  void add(const TextCounts& more) {
    texts += more.texts;
    bytes += more.bytes;
    with_sentences += more.with_sentences;
    bytes_with_sentences += more.bytes_with_sentences;
  }
  void add(const SpooledText& text) {
    if (text.size > 0)
      add(TextCounts{1, text.size, text.has_sentence ? 1U : 0, text.has_sentence ? text.size : 0});
  }
};

/// Collective. By the first record of each block of any rank, the counts before it. The last entry has all.
std::map<std::uint64_t, TextCounts> counts_before_blocks(const BlockSpool& spool, Workers workers) {
  struct OfBlock {
    std::uint64_t first;
    TextCounts counts;
  };
  std::vector<OfBlock> own(spool.num_blocks());
  for_each_on_all_ranks(workers, own.size(), [&](std::size_t block, std::size_t) {
    own[block].first = spool.first_record(block);
    for (const SpooledText& text : spool.texts(block)) own[block].counts.add(text);
  });
  std::map<std::uint64_t, TextCounts> before{{UINT64_MAX, {}}};
  for (const Bytes& part : workers.ranks.all_gather(encoded(own))) {
    for (const OfBlock& block : decoded_as<std::vector<OfBlock>>(part)) before[block.first].add(block.counts);
  }
  TextCounts sum;
  for (auto& [first, counts] : before) sum.add(std::exchange(counts, sum));
  return before;
}

/// A text is in the sample if the hash of its number is at most this bound.
std::uint64_t bound_of_sample(std::uint64_t num_texts) {
  std::uint64_t bound = UINT64_MAX;
  std::vector<std::uint64_t> hashes;
  for (std::uint64_t number = 1; number <= num_texts; ++number) {
    if (scramble(number) > bound) continue;
    hashes.push_back(scramble(number));
    if (hashes.size() <= most_surveyed) continue;
    bound /= 2;
    std::erase_if(hashes, [&](std::uint64_t hash) { return hash > bound; });
  }
  return bound;
}

struct SurveyedText {
  std::uint64_t number;
  bool is_for_sentences;
  std::string text;

  friend auto fields_of(SurveyedText& own) { return std::tie(own.number, own.is_for_sentences, own.text); }
};

TokenizerKind winner_among(std::span<const std::string> texts) {
  TextKindVote vote;
  for (const std::string& text : texts) vote.add(text);
  return vote.winner();
}

}  // namespace

TextSurvey::TextSurvey(const BlockSpool& spool, Workers workers) {
  const std::map<std::uint64_t, TextCounts> before = counts_before_blocks(spool, workers);
  const TextCounts all = before.rbegin()->second;
  bytes_ = all.bytes;
  num_with_sentences_ = all.with_sentences;
  bytes_with_sentences_ = all.bytes_with_sentences;
  const std::uint64_t bound = bound_of_sample(all.texts);

  std::vector<Inbox> on_root =
      shuffle(workers, spool.num_blocks(), 1, [&](std::size_t block, std::size_t, Outbox& outbox) {
        TextCounts counts = before.at(spool.first_record(block));
        for (const SpooledText& spooled : spool.texts(block)) {
          counts.add(spooled);
          const auto start = [&] {
            return shortened(spool.text(block, spooled.offset, spooled.size), sampled_bytes);
          };
          if (spooled.has_sentence && counts.with_sentences <= most_surveyed)
            encode(outbox[0], SurveyedText{counts.texts, true, start()});
          if (spooled.size == 0 || scramble(counts.texts) > bound) continue;
          SurveyedText sampled{counts.texts, false, start()};
          if (spooled.size > sampled_bytes) sampled.text.resize(sampled.text.size() - 3);  // Its "...".
          encode(outbox[0], sampled);
        }
      });
  std::vector<SurveyedText> texts;
  for (const Inbox& inbox : on_root)
    inbox.for_each([&](ByteReader& in) { texts.push_back(decode<SurveyedText>(in)); });
  std::ranges::sort(texts, {}, &SurveyedText::number);
  for (SurveyedText& surveyed : texts)
    (surveyed.is_for_sentences ? with_sentences_ : sample_).push_back(std::move(surveyed.text));
}

TokenizerKind TextSurvey::kind() const {
  const TokenizerKind winner = winner_among(sample_);
  const bool has_raw_part =
      static_cast<double>(bytes_with_sentences_) > least_raw_share * static_cast<double>(bytes_);
  return winner == TokenizerKind::spaces && has_raw_part ? winner_among(with_sentences_) : winner;
}

std::vector<std::vector<std::string>> TextSurvey::sampled_words(TokenizerKind kind) const {
  TokenizerSettings settings;
  settings.kind = kind;
  settings.rules = tokenizer_rules.back();
  Tokenizer tokenizer(settings);
  std::vector<std::vector<std::string>> texts;
  for (const std::string& text : sample_) {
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
