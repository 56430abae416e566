#include "corpus/word_learning.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/hash.h"
#include "base/shuffle.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "text/word_finder.h"

namespace adlda {
namespace {

/// About 130,000 posts. A larger sample finds rarer words, but takes more time and memory.
constexpr std::size_t sample_bytes = std::size_t{32} << 20;
constexpr std::size_t max_sampled_text = std::size_t{1} << 20;

/// A text that is offered for the sample.
struct OfferedText {
  std::uint64_t hash;
  std::uint32_t cost;
  std::uint32_t part;  // That can read it.
  std::uint32_t block;
  std::uint32_t offset;
  std::uint32_t size;
};

std::size_t cost_of(const BlockSpool& spool, std::size_t block, const SpooledText& text) {
  constexpr std::size_t overhead_bytes = 16;
  return overhead_bytes +
         (text.size <= max_sampled_text
              ? text.size
              : shortened(spool.text(block, text.offset, text.size), max_sampled_text).size());
}

/// Collective. Samples the distinct texts: those with the least hashes that fit in `sample_bytes`. Each of
/// this rank's parts gets the OfferedTexts of those that it is to read.
std::vector<Inbox> choose_sample(const BlockSpool& spool, bool learns_phrases, const EqualParts& parts,
                                 Workers workers) {
  std::vector<Inbox> inboxes =
      shuffle(workers, parts.num_local, parts.size, [&](std::size_t local, std::size_t, Outbox& outbox) {
        for (std::size_t block = local; block < spool.num_blocks(); block += parts.num_local) {
          for (const SpooledText& text : spool.texts(block)) {
            const OfferedText offered{text.hash,
                                      static_cast<std::uint32_t>(cost_of(spool, block, text)),
                                      static_cast<std::uint32_t>(parts.at(local)),
                                      static_cast<std::uint32_t>(block),
                                      text.offset,
                                      text.size};
            // Only phrases can be learned from ASCII.
            if (learns_phrases || !text.is_ascii) put_fixed(outbox[parts.of(text.hash)], offered);
          }
        }
      });
  std::vector<std::vector<OfferedText>> distinct(parts.num_local);
  std::vector<std::int64_t> costs(parts.size);
  for_each_on_all_ranks(workers, parts.num_local, [&](std::size_t local, std::size_t) {
    std::vector<OfferedText>& own = distinct[local] = std::exchange(inboxes[local], {}).values<OfferedText>();
    std::ranges::sort(own, {}, &OfferedText::hash);
    own.erase(
        std::unique(own.begin(), own.end(), [](const auto& a, const auto& b) { return a.hash == b.hash; }),
        own.end());
    for (const OfferedText& text : own) costs[parts.at(local)] += text.cost;
  });
  workers.ranks.allreduce_sum(costs);
  std::exclusive_scan(costs.begin(), costs.end(), costs.begin(), std::int64_t{0});
  return shuffle(workers, parts.num_local, parts.size, [&](std::size_t local, std::size_t, Outbox& outbox) {
    auto used = static_cast<std::size_t>(costs[parts.at(local)]);
    for (const OfferedText& text : std::exchange(distinct[local], {})) {
      if ((used += text.cost) > sample_bytes) break;
      put_fixed(outbox[text.part], text);
    }
  });
}

bool is_in_latin_clause(char32_t code) { return is_ascii_alphanumeric(code) || code == ' ' || code == '\''; }

template <class Visit>
void for_each_run_of(bool (*belongs)(char32_t), std::string_view text, Visit visit) {
  std::size_t start = 0;
  for (std::size_t at = 0; at <= text.size();) {
    const Character next = at < text.size() ? first_character(text.substr(at)) : Character{0, 1};
    if (!belongs(next.code)) {
      if (at > start) visit(text.substr(start, at - start));
      start = at + next.size;
    }
    at += next.size;
  }
}

/// Collective. The sample's runs of Chinese characters or Latin words. Equal ones go to the same part.
std::vector<Inbox> runs_of(const BlockSpool& spool, const TokenizerSettings& settings,
                           const EqualParts& parts, Workers workers) {
  const std::vector<Inbox> sample = choose_sample(spool, settings.rules.keeps_words_whole, parts, workers);
  stop_if_requested(workers, "while learning words");
  return shuffle(workers, parts.num_local, parts.size, [&](std::size_t local, std::size_t, Outbox& outbox) {
    Tokenizer tokenizer(settings);
    const auto send = [&](std::string_view run) { put_string(outbox[parts.of(hash_bytes(run))], run); };
    for (const OfferedText& chosen : sample[local].values<OfferedText>()) {
      const std::string text =
          shortened(spool.text(chosen.block, chosen.offset, chosen.size), max_sampled_text);
      const std::string_view wording = tokenizer.wording(text);
      for_each_run_of(is_ideograph, wording, send);
      if (!settings.rules.keeps_words_whole) continue;
      for_each_run_of(is_in_latin_clause, wording, [&](std::string_view run) {
        if (has_letter(run)) send(trim(run));
      });
    }
  });
}

/// Appends the pieces of each distinct run, as `find_words` takes them. Counting a run once keeps a hashtag
/// or a reposted sentence from looking like a word.
void break_runs(const Inbox& runs, const TokenizerSettings& settings, Bytes& chinese, Bytes& latin) {
  Tokenizer tokenizer(settings);
  Vocabulary seen;
  runs.for_each([&](ByteReader& in) {
    const std::string_view run = in.string();
    if (const std::size_t before = seen.size(); to_index(seen.add(run)) < before) return;
    Bytes* pieces = nullptr;
    const auto end_run = [&] {
      if (pieces != nullptr) put_string(*std::exchange(pieces, nullptr), "");
    };
    for (const std::string_view piece : tokenizer.pieces(run)) {
      // Another language's function word ends the run, so that no phrase holds it.
      if (is_in_latin_clause(piece[0]) && settings.found_stop_words.contains(piece)) {
        end_run();
        continue;
      }
      if (pieces == nullptr) pieces = is_in_latin_clause(piece[0]) ? &latin : &chinese;
      put_string(*pieces, piece);
    }
    end_run();
  });
}

}  // namespace

void learn_words(const BlockSpool& spool, TokenizerSettings& settings, Workers workers) {
  const EqualParts parts(workers);
  std::vector<Inbox> runs = runs_of(spool, settings, parts, workers);
  stop_if_requested(workers, "while learning words");
  std::vector<Bytes> chinese(runs.size());
  std::vector<Bytes> latin(runs.size());
  for_each_on_all_ranks(workers, runs.size(), [&](std::size_t part, std::size_t) {
    break_runs(std::exchange(runs[part], {}), settings, chinese[part], latin[part]);
  });
  find_words(settings.rules.keeps_words_whole ? Sought::words_and_compounds : Sought::words, chinese,
             settings.learned_words, workers);
  find_words(Sought::phrases, latin, settings.learned_words, workers);
}

}  // namespace adlda
