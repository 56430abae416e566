#include "corpus/word_learning.h"

#include "base/bottom_k.h"
#include "base/hash.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "text/word_finder.h"

namespace adlda {
namespace {

/// About 130,000 posts. A larger sample finds rarer words, but takes more time and memory.
constexpr std::size_t sample_bytes = std::size_t{32} << 20;
constexpr std::size_t max_sampled_text = std::size_t{1} << 20;
constexpr std::size_t texts_for_each_task = 256;

/// Collective. This rank's part of a sample of the distinct texts.
Bytes sample_of(const RecordSpool* spool, bool learns_phrases, Workers workers) {
  constexpr std::size_t overhead_bytes = 16;
  std::vector<Bytes> parts(workers.ranks.size());
  run_on_root(workers.ranks, [&] {
    BottomK<std::uint64_t, std::string> sample(sample_bytes);
    spool->for_each_text([&](std::string_view text) {
      // Only phrases can be learned from ASCII.
      if (!learns_phrases && std::ranges::all_of(text, [](char byte) { return (byte & 0x80) == 0; })) return;
      const std::uint64_t hash = hash_bytes(text);
      if (!sample.wants(hash)) return;
      std::string kept = shortened(text, max_sampled_text);
      const std::size_t cost = kept.size() + overhead_bytes;
      sample.add(hash, std::move(kept), cost);
    });
    for (const auto& [hash, text] : sample.entries()) put_string(parts[hash % parts.size()], text.value);
  });
  return Bytes(scatter(workers.ranks, parts));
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

/// Collective. Calls `step(text, tokenizer, results of the thread)` for each text.
template <class Step>
std::vector<Bytes> on_each_text(const std::vector<std::string_view>& texts, const TokenizerSettings& settings,
                                Workers workers, Step step) {
  stop_if_requested(workers, "while learning words");
  std::vector<Bytes> results(divide_up(texts.size(), texts_for_each_task));
  run_on_all_ranks(workers.ranks, [&] {
    std::vector<std::optional<Tokenizer>> tokenizers(workers.threads.size());
    workers.threads.for_each(results.size(), [&](std::size_t task, std::size_t worker) {
      if (!tokenizers[worker]) tokenizers[worker].emplace(settings);
      for (std::size_t i = task * texts_for_each_task;
           i < std::min(texts.size(), (task + 1) * texts_for_each_task); ++i)
        step(texts[i], *tokenizers[worker], results[task]);
    });
  });
  return results;
}

std::vector<std::string_view> strings_in(std::span<const Bytes> parts) {
  std::vector<std::string_view> strings;
  for (const Bytes& part : parts) {
    for (ByteReader in(part); !in.done();) strings.push_back(in.string());
  }
  return strings;
}

/// Collective. The sample's distinct runs of Chinese characters or Latin words, each on exactly one rank.
/// Counting a run once keeps a hashtag or a reposted sentence from looking like a word.
Vocabulary distinct_runs(const Bytes& sample, const TokenizerSettings& settings, Workers workers) {
  std::vector<Bytes> parts = on_each_text(
      strings_in({&sample, 1}), settings, workers,
      [&](std::string_view text, Tokenizer& tokenizer, Bytes& runs) {
        const std::string_view wording = tokenizer.wording(text);
        for_each_run_of(is_ideograph, wording, [&](std::string_view run) { put_string(runs, run); });
        if (!settings.rules.keeps_words_whole) return;
        for_each_run_of(is_in_latin_clause, wording, [&](std::string_view run) {
          if (has_letter(run)) put_string(runs, trim(run));
        });
      });
  std::vector<Bytes> outgoing(workers.ranks.size());
  for (const std::string_view run : strings_in(parts))
    put_string(outgoing[hash_bytes(run) % outgoing.size()], run);
  parts = workers.ranks.exchange(std::move(outgoing));
  Vocabulary runs;
  for (const std::string_view run : strings_in(parts)) runs.add(run);
  return runs;
}

/// Collective. The pieces of `runs`, with an empty one after each run.
Bytes pieces_of(const Vocabulary& runs, const TokenizerSettings& settings, Workers workers) {
  std::vector<std::string_view> texts(runs.size());
  for (std::size_t index = 0; index < runs.size(); ++index) texts[index] = runs[word_at(index)];
  const auto cut = [&](std::string_view run, Tokenizer& tokenizer, Bytes& pieces) {
    for (const std::string_view piece : tokenizer.pieces(run)) {
      // Another language's function word ends the run, so that no phrase holds it.
      const bool ends_run = is_in_latin_clause(piece[0]) && settings.found_stop_words.contains(piece);
      put_string(pieces, ends_run ? "" : piece);
    }
    put_string(pieces, "");
  };
  Bytes joined;
  for (const Bytes& part : on_each_text(texts, settings, workers, cut)) joined += part;
  return joined;
}

template <class Visit>
void for_each_run(const Bytes& all_pieces, Visit visit) {
  std::vector<std::string_view> pieces;
  for (ByteReader in(all_pieces); !in.done(); pieces.clear()) {
    for (std::string_view piece; !(piece = in.string()).empty();) pieces.push_back(piece);
    visit(pieces);
  }
}

}  // namespace

void learn_words(const RecordSpool* spool, TokenizerSettings& settings, Workers workers) {
  Vocabulary runs =
      distinct_runs(sample_of(spool, settings.rules.keeps_words_whole, workers), settings, workers);
  Bytes mine = pieces_of(std::exchange(runs, {}), settings, workers);

  std::vector<Bytes> parts = gather(workers.ranks, std::move(mine));
  Bytes learned;
  run_on_root(workers.ranks, [&] {
    using enum WordFinder::Sought;
    WordFinder of_words(settings.rules.keeps_words_whole ? words_and_compounds : words);
    WordFinder of_phrases(phrases);
    for (const Bytes& part : std::exchange(parts, {})) {
      for_each_run(part, [&](std::span<const std::string_view> pieces) {
        if (!pieces.empty()) (is_in_latin_clause(pieces[0][0]) ? of_phrases : of_words).add_run(pieces);
      });
    }
    of_words.find(settings.learned_words);
    of_phrases.find(settings.learned_words);
    settings.learned_words.write(learned);
  });
  workers.ranks.broadcast(learned);
  ByteReader in(learned);
  settings.learned_words = Vocabulary::read(in);
}

}  // namespace adlda
