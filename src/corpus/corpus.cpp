#include "corpus/corpus.h"

#include <cmath>

#include "base/hash.h"
#include "corpus/copies/copies.h"
#include "corpus/copies/passages.h"
#include "text/word_tally.h"

namespace adlda {
namespace {

struct alignas(128) TokenizedShard {
  Documents documents;
  std::vector<Bytes> pools;  // When records are grouped: each document's records so far.
  std::vector<DocumentLabel> labels;
  Passages passages{};
  std::uint64_t text_hash = 0;
};

class Loader {
 public:
  Loader(RecordStream& records, const LoadOptions& options, Workers workers)
      : records_(records),
        options_(options),
        workers_(workers),
        corpus_{Sharding(options.num_shards, workers.ranks), records.settings(), {}, {}, {}, {}},
        vocabularies_(std::min(workers.threads.size(), corpus_.sharding.num_local())) {
    while (tokenized_.size() < corpus_.sharding.num_local())
      tokenized_.push_back({Documents(options.storage), {}, {}});
  }

  Corpus load() {
    tokenize();
    on_threads([&](std::size_t thread) {
      for (std::size_t shard = thread; shard < tokenized_.size(); shard += vocabularies_.size())
        pool_records(tokenized_[shard]);
    });
    if (options_.count_copies || leaves_out_copies()) look_for_copies();
    on_threads([&](std::size_t thread) { count_words(thread); });
    agree_on_words();
    std::uint64_t text_hash = 0;
    for (const TokenizedShard& shard : tokenized_) text_hash += shard.text_hash;
    finish_documents();
    for (const std::uint64_t part : all_gather_values(workers_.ranks, text_hash))
      corpus_.totals.text_hash += part;
    return std::move(corpus_);
  }

 private:
  void on_threads(const std::function<void(std::size_t)>& step) {
    stop_if_requested(workers_, "while reading");
    for_each_on_all_ranks(workers_, vocabularies_.size(),
                          [&](std::size_t thread, std::size_t) { step(thread); });
  }

  void tokenize() {
    std::vector<Tokenizer> tokenizers = records_.make_tokenizers();
    while (std::optional batch = records_.next_by_shard(options_.num_shards)) {
      on_threads([&](std::size_t thread) {
        for (std::size_t shard = thread; shard < tokenized_.size(); shard += vocabularies_.size())
          tokenize(std::exchange((*batch)[shard], {}), tokenizers[thread], vocabularies_[thread].words,
                   tokenized_[shard]);
      });
    }
  }

  void tokenize(const Inbox& records, Tokenizer& tokenizer, Vocabulary& vocabulary, TokenizedShard& shard) {
    std::vector<Term> terms;
    std::vector<std::string_view> words;
    records.for_each([&](ByteReader& in) {
      const RecordView record = records_.read_dealt(in);
      const std::size_t index = corpus_.sharding.index_in_shard(record.document);
      terms.clear();
      words.clear();
      std::size_t first = 0;
      const auto end_passage = [&] {
        if (thins_passages()) add_passage(index, words, std::exchange(first, words.size()), shard.passages);
      };
      const auto add_word = [&](std::string_view word, double count) {
        vocabulary.prefetch(word);
        words.emplace_back(word.data(), word.size());
        terms.emplace_back().weight = count;
      };
      record.for_each_word(tokenizer, add_word, end_passage);
      end_passage();
      for (std::size_t i = 0; i < words.size(); ++i) terms[i].word = vocabulary.add(words[i]);
      if (options_.earlier != nullptr) shard.text_hash += hash_of(words, terms);

      if (options_.keep_names && index == shard.labels.size()) shard.labels.push_back({record.name()});
      if (!records_.grouped()) return shard.documents.add(terms);
      if (index == shard.pools.size()) shard.pools.emplace_back();
      put_terms(shard.pools[index], terms);
    });
  }

  static std::uint64_t hash_of(std::span<const std::string_view> words, std::span<const Term> terms) {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < words.size(); ++i)
      sum += hash_bytes(words[i]) * static_cast<std::uint64_t>(std::ceil(terms[i].weight));
    return scramble(sum);
  }

  static void pool_records(TokenizedShard& shard) {
    std::vector<Term> terms;
    for (const Bytes& pool : std::exchange(shard.pools, {})) {
      terms.clear();
      for (ByteReader in(pool); !in.done();) append_terms(in, terms);
      shard.documents.add(terms);
    }
  }

  bool leaves_out_copies() const { return corpus_.settings.distinct && !options_.as_counted; }

  Sketches sketch_documents(std::uint64_t seed, const DocumentFlags* only) {
    Sketches sketches(tokenized_.size());
    on_threads([&](std::size_t thread) {
      constexpr std::size_t few_words = 3;  // One word more then makes another post.
      Sketcher sketcher(vocabularies_[thread].words, seed,
                        corpus_.settings.tokenizer.drops_spam() ? few_words : 0);
      for (std::size_t shard = thread; shard < tokenized_.size(); shard += vocabularies_.size()) {
        sketches[shard].resize(tokenized_[shard].documents.size());
        tokenized_[shard].documents.for_each([&](std::size_t index, const std::vector<Term>& terms) {
          if (only == nullptr || (*only)[shard][index]) sketches[shard][index] = sketcher.of(terms);
        });
      }
    });
    return sketches;
  }

  bool thins_passages() const {
    return leaves_out_copies() && corpus_.settings.tokenizer.drops_spam() && !records_.grouped();
  }

  void thin_passages(DocumentFlags& is_copy) {
    std::vector<Passages> passages;
    for (TokenizedShard& shard : tokenized_) passages.push_back(std::move(shard.passages));
    find_repeated_passages(passages, is_copy, corpus_.sharding, workers_);
    on_threads([&](std::size_t thread) {
      for (std::size_t shard = thread; shard < tokenized_.size(); shard += vocabularies_.size()) {
        Documents& all = tokenized_[shard].documents;
        all = without_passages(all, passages[shard], is_copy[shard], options_.storage);
      }
    });
  }

  void look_for_copies() {
    DocumentFlags is_copy =
        find_copies(std::bind_front(&Loader::sketch_documents, this), corpus_.sharding, workers_);
    if (thins_passages()) thin_passages(is_copy);
    std::int64_t found = 0;
    for (const std::vector<bool>& shard : is_copy) found += std::count(shard.begin(), shard.end(), true);
    corpus_.totals.copies = static_cast<std::uint64_t>(sum_over(workers_.ranks, found));
    if (leaves_out_copies()) corpus_.is_copy = std::move(is_copy);
  }

  void count_words(std::size_t thread) {
    std::vector<std::uint64_t>& frequencies = vocabularies_[thread].counts;
    frequencies.resize(vocabularies_[thread].words.size());
    std::vector<std::uint64_t> last_seen(frequencies.size());
    std::uint64_t document = 0;
    for (std::size_t shard = thread; shard < tokenized_.size(); shard += vocabularies_.size()) {
      tokenized_[shard].documents.for_each([&](std::size_t index, const std::vector<Term>& terms) {
        if (corpus_.is_left_out(shard, index)) return;
        ++document;
        for (const Term& term : terms) {
          frequencies[to_index(term.word)] +=
              std::exchange(last_seen[to_index(term.word)], document) != document ? 1 : 0;
        }
      });
    }
  }

  void agree_on_words() {
    const std::uint64_t num_documents = broadcast_value(workers_.ranks, records_.num_documents()) -
                                        (leaves_out_copies() ? corpus_.totals.copies : 0);
    const bool may_keep_rare = options_.as_counted || options_.earlier != nullptr;
    const std::uint64_t least = may_keep_rare ? 1 : corpus_.settings.min_documents_among(num_documents);
    std::vector<Bytes> shares =
        gather(workers_.ranks, sum_tallies(vocabularies_, static_cast<double>(least), workers_));
    Bytes agreed;
    run_on_root(workers_.ranks, [&] {
      corpus_.lexicon = lexicon_of(std::exchange(shares, {}), num_documents);
      corpus_.lexicon.write(agreed);
    });
    workers_.ranks.broadcast(agreed);
    if (!workers_.ranks.is_root()) corpus_.lexicon = decoded_as<Lexicon>(agreed);
    corpus_.totals.fingerprint = hash_bytes(agreed);
  }

  /// The words that pass the filters, the commonest first.
  Lexicon lexicon_of(const std::vector<Bytes>& shares, std::uint64_t num_documents) const {
    const TextSettings& settings = corpus_.settings;
    const Lexicon none;
    const Lexicon& earlier = options_.earlier != nullptr ? *options_.earlier : none;
    const std::uint64_t least = settings.min_documents_among(num_documents);
    std::vector<CountedWord> kept;
    for (const Bytes& share : shares) {
      for (ByteReader in(share); !in.done();) {
        const CountedWord found = CountedWord::read(in);
        const bool passes =
            found.count >= least &&
            static_cast<double>(found.count) / static_cast<double>(num_documents) <= settings.max_share;
        if (passes || options_.as_counted || earlier.words.contains(found.word)) kept.push_back(found);
      }
    }
    std::stable_sort(kept.begin(), kept.end());  // A merge sort gains from the sorted runs.
    Lexicon lexicon{{}, {}, num_documents + earlier.num_documents};
    lexicon.words.reserve(kept.size());
    for (const auto& [word, frequency] : kept) lexicon.add(word, frequency);
    for (std::size_t index = 0; index < earlier.size(); ++index) {
      lexicon.add(earlier.words[word_at(index)], earlier.document_frequencies[index]);
    }
    return lexicon;
  }

  /// The sums are integers, so that they do not depend on the sharding.
  enum Sum { documents, empty_documents, whole_tokens, token_fractions, hash_low, hash_high, num_sums };
  using Sums = std::array<std::int64_t, num_sums>;
  static constexpr double fraction_unit = 0x1p-24;

  Sums finish_shard(std::size_t shard, const WordMap& agreed_ids) {
    const Weighting weighting = options_.as_counted ? Weighting::tf : corpus_.settings.weighting;
    const Documents provisional = std::move(tokenized_[shard].documents);
    Documents finished(options_.storage);
    Sums sums{};
    provisional.for_each([&](std::size_t index, std::vector<Term>& terms) {
      const double unknown = agreed_ids.translate(terms);
      collect(terms);
      if (options_.keep_names) {
        tokenized_[shard].labels[index].known = total_weight(terms);
        tokenized_[shard].labels[index].unknown = unknown;
      }
      const bool is_left_out = corpus_.is_left_out(shard, index);
      if (is_left_out && options_.keep_names) corpus_.copies[shard].add(terms);
      if (is_left_out) terms.clear();
      apply_weighting(terms, weighting, corpus_.lexicon);
      finished.add(terms);

      const double length = total_weight(terms);
      check_length(length);
      const std::uint64_t hash = combine(corpus_.sharding.document_at(shard, index), hash_terms(terms));
      ++sums[documents];
      sums[empty_documents] += terms.empty() && !is_left_out ? 1 : 0;
      sums[whole_tokens] += std::llround(length);
      sums[token_fractions] += std::llround((length - std::round(length)) / fraction_unit);
      sums[hash_low] += static_cast<std::int64_t>(hash & 0xFFFFFF);
      sums[hash_high] += static_cast<std::int64_t>(hash >> 40);
    });
    corpus_.shards[shard] = std::move(finished);
    return sums;
  }

  void finish_documents() {
    corpus_.shards.resize(tokenized_.size());
    corpus_.copies.resize(tokenized_.size());
    std::vector<Sums> by_shard(tokenized_.size());
    on_threads([&](std::size_t index) {
      const WordMap agreed_ids(std::exchange(vocabularies_[index], {}).words, corpus_.lexicon.words);
      for (std::size_t shard = index; shard < tokenized_.size(); shard += vocabularies_.size()) {
        by_shard[shard] = finish_shard(shard, agreed_ids);
      }
    });
    for (TokenizedShard& shard : tokenized_) corpus_.labels.push_back(std::move(shard.labels));

    Sums sums{};
    for (const Sums& part : by_shard) std::ranges::transform(sums, part, sums.begin(), std::plus{});
    workers_.ranks.allreduce_sum(sums);
    corpus_.totals = {
        static_cast<std::uint64_t>(sums[documents]), static_cast<std::uint64_t>(sums[empty_documents]),
        static_cast<double>(sums[whole_tokens]) + static_cast<double>(sums[token_fractions]) * fraction_unit,
        combine(corpus_.totals.fingerprint, sums[hash_low], sums[hash_high]), corpus_.totals.copies};
  }

  RecordStream& records_;
  const LoadOptions& options_;
  Workers workers_;
  Corpus corpus_;
  /// Each thread's provisional word ids, used for its shards until the ranks have agreed on a vocabulary.
  /// They count documents.
  std::vector<WordTally> vocabularies_;
  std::vector<TokenizedShard> tokenized_;
};

}  // namespace

Corpus load_corpus(RecordStream& records, const LoadOptions& options, Workers workers) {
  return Loader(records, options, workers).load();
}

}  // namespace adlda
