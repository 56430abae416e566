#include "jobs/inference.h"

#include <cmath>

#include "corpus/held_out.h"
#include "jobs/mix_file.h"

namespace adlda {
namespace {

struct TokenTally {
  void add(const TopicMix& mix) {
    known += mix.known;
    unknown += mix.unknown;
  }
  double known = 0;
  double unknown = 0;
};
using Tallies = std::vector<Unshared<TokenTally>>;

void infer_streaming(RecordStream& records, const MixInferrer& inferrer, const MixLayout& layout,
                     MixFile* file, Workers workers, Tallies& tallies) {
  records.map_bytes(
      layout.typical_row_bytes(),
      [&](const RecordView& record, Tokenizer& tokenizer, Bytes& row) {
        TopicMix mix = inferrer.of_record(record, tokenizer);
        if (inferrer.has_tagger()) inferrer.label(mix, inferrer.tag(record, tokenizer));
        tallies[record.worker].add(mix);
        layout.format(record.name(), mix, row, record.error);
      },
      [&](std::span<const std::string_view> rows) { file->write(rows); });
  run_on_root(workers.ranks, [&] { file->commit(); });
}

/// A group's records may be anywhere in the input, so all are read before any group is inferred.
void infer_pooled(RecordStream& records, const TopicModel& model, const MixInferrer& inferrer,
                  const MixLayout& layout, MixFile* file, Workers workers, Tallies& tallies) {
  const Corpus corpus = load_as_counted(records, workers, true);
  const WordMap known(corpus.lexicon.words, model.lexicon.words);
  // Dense rows are large, so only a block of each shard's is made at a time.
  struct Waiting {
    std::deque<Bytes> rows;
    std::size_t next_block = 0;
  };
  std::vector<Waiting> waiting(corpus.shards.size());
  const auto infer_block = [&](std::size_t local, std::size_t worker) {
    auto& [rows, next_block] = waiting[local];
    if (rows.size() > 1 || next_block == corpus.shards[local].num_blocks()) return;
    std::size_t index = next_block * Documents::block_size;
    const Bytes block = corpus.shards[local].block(next_block++);
    for (ByteReader in(block); !in.done(); ++index) {
      std::vector<Term> terms;
      append_terms(in, terms);
      TokenizedText words;
      for (const Term& term : inferrer.has_tagger() ? terms : std::vector<Term>())
        words.tokens.push_back({corpus.lexicon.words[term.word], term.weight});
      const double unknown = known.translate(terms);
      TopicMix mix = inferrer.of_terms(terms, unknown);
      if (inferrer.has_tagger()) inferrer.label(mix, inferrer.tagger().tag(words, model.lexicon.words));
      tallies[worker].add(mix);
      layout.format(corpus.labels[local][index].name, mix, rows.emplace_back());
    }
  };
  write_rows(file, layout, corpus, workers.ranks, [&](std::size_t local, std::size_t, Bytes& row) {
    std::deque<Bytes>& rows = waiting[local].rows;
    if (rows.empty()) workers.threads.for_each(waiting.size(), infer_block);
    row = std::move(rows.front());
    rows.pop_front();
  });
}

void warn_of_unknown_tokens(const Tallies& tallies, std::int64_t fewest, const TopicModel& model,
                            Communicator& ranks, Messages& messages) {
  std::array<std::int64_t, 2> tokens{};
  for (const TokenTally& tally : tallies)
    tokens = {tokens[0] + std::llround(tally.known), tokens[1] + std::llround(tally.unknown)};
  ranks.allreduce_sum(tokens);
  if (tokens[1] <= std::max(tokens[0], fewest)) return;
  messages.warn(
      fmt::format("{}% of the tokens are unknown to the model, which splits text with the tokenizer `{}`; "
                  "check {} and {}, and that the text is like the training text",
                  100 * tokens[1] / (tokens[0] + tokens[1]), name_of(model.text.tokenizer.kind), opt::format,
                  opt::encoding));
}

/// The expected mix of a document with no known word. A mixture's alpha serves only its initialization, so
/// its topic sizes are used too.
std::vector<double> prior_shares(const TopicModel& model) {
  std::vector<double> shares(model.num_topics());
  if (family_of(model.algorithm).has_one_topic)
    std::ranges::copy(model.counts.topic_totals(), shares.begin());
  counts_to_shares(shares, model.priors);
  model.curation.apply(shares);
  return shares;
}

}  // namespace

InferenceSettings inference_settings(const Options& options) {
  const std::optional<std::uint64_t> sweeps = options[opt::inference_sweeps];
  return {.method = options[opt::method],
          .schedule = sweeps ? schedule_of(*sweeps) : InferenceSchedule(),
          .seed = options[opt::inference_seed],
          .simd = options[opt::simd]};
}

TopicMix MixInferrer::of_record(const RecordView& record, Tokenizer& tokenizer) const {
  std::vector<Term> known;
  return of_record(record, tokenizer, known);
}

TopicMix MixInferrer::of_record(const RecordView& record, Tokenizer& tokenizer,
                                std::vector<Term>& known) const {
  double unknown = 0;
  record.for_each_word(tokenizer, [&](std::string_view word, double count) {
    if (const auto id = model_.lexicon.words.find(word)) {
      known.push_back({*id, count});
    } else {
      unknown += count;
    }
  });
  return of_terms(known, unknown);
}

TopicMix MixInferrer::of_terms(std::vector<Term>& known, double unknown) const {
  collect(known);
  TopicMix mix{total_weight(known), unknown, {}};
  if (known.empty()) return mix;
  check_length(mix.known);
  apply_weighting(known, model_.text.weighting, model_.lexicon);
  mix.shares.resize(model_.num_topics());
  inferencer_->infer(known, mix.shares);
  inferencer_->to_shares(mix.shares, model_.priors);
  model_.curation.apply(mix.shares);
  return mix;
}

const Tagger& MixInferrer::tagger() const {
  if (!tagger_)
    throw InputError("the model has no categories",
                     fmt::format("train one with {} or {}", opt::label_column, opt::seeds));
  return *tagger_;
}

void MixInferrer::label(TopicMix& mix, const Tag& tag) const {
  mix.category = {tag.category ? std::string_view(tagger().categories[*tag.category].name) : "",
                  tag.confidence};
}

bool MixInferrer::is_hidden(const RecordView& record, Tokenizer& tokenizer) const {
  const std::optional category =
      model_.hidden_categories.size() > 0 ? tag(record, tokenizer).category : std::nullopt;
  return category && model_.hidden_categories.contains(tagger().categories[*category].name);
}

void run_inference(const TopicModel& model, const Input& input, Workers workers, Messages& messages) {
  RecordStream records = RecordStream::open(input, model.text, workers, messages);
  const std::string out = input[opt::mix_file];
  const MixLayout layout(out, model.num_topics(), input[opt::min_share],
                         model.lineage.value_or(Lineage{model.lineage_id(), 0, {}}), model.curation,
                         model.tagger != nullptr);
  std::optional<MixFile> file;
  run_on_root(workers.ranks, [&] {
    reserve_mix_file(out, *input.guard, messages);
    file.emplace(out, layout, *input.guard);
  });

  const MixInferrer inferrer(model, input);
  Tallies tallies(workers.threads.size());
  if (records.grouped()) {
    infer_pooled(records, model, inferrer, layout, file ? &*file : nullptr, workers, tallies);
  } else {
    infer_streaming(records, inferrer, layout, file ? &*file : nullptr, workers, tallies);
  }

  warn_of_unknown_tokens(tallies, 0, model, workers.ranks, messages);
}

std::vector<double> infer_matrix(const MixInferrer& inferrer, const Input& input, std::size_t expected_rows,
                                 Workers workers, Messages& messages) {
  constexpr std::int64_t min_tokens_for_warning = 200;  // One odd post sent to a service deserves no warning.
  const TopicModel& model = inferrer.model();
  RecordStream records = RecordStream::open(input, model.text, workers, messages);
  const std::size_t row_bytes = model.num_topics() * sizeof(double);
  const std::vector<double> prior = prior_shares(model);
  std::vector<double> matrix;
  matrix.reserve(expected_rows * model.num_topics());
  Tallies tallies(workers.threads.size());
  records.map_bytes(
      row_bytes,
      [&](const RecordView& record, Tokenizer& tokenizer, Bytes& row) {
        const TopicMix mix = inferrer.of_record(record, tokenizer);
        tallies[record.worker].add(mix);
        row.assign(reinterpret_cast<const char*>((mix.shares.empty() ? prior : mix.shares).data()),
                   row_bytes);
      },
      [&](std::span<const std::string_view> rows) {
        for (const std::string_view row : rows) {
          matrix.resize(matrix.size() + prior.size());
          std::memcpy(&matrix[matrix.size() - prior.size()], row.data(), row_bytes);
        }
      });
  warn_of_unknown_tokens(tallies, min_tokens_for_warning, model, workers.ranks, messages);
  return matrix;
}

std::vector<double> tag_matrix(const MixInferrer& inferrer, const Input& input, Workers workers,
                               Messages& messages) {
  std::vector<double> matrix;
  RecordStream::open(input, inferrer.model().text, workers, messages)
      .map_bytes(
          inferrer.tagger().categories.size() * sizeof(double),
          [&](const RecordView& record, Tokenizer& tokenizer, Bytes& row) {
            Tag tag = inferrer.tag(record, tokenizer);
            tag.probabilities.push_back(tag.category ? static_cast<double>(*tag.category) : -1);
            put_array(row, tag.probabilities);
          },
          [&](std::span<const std::string_view> rows) {
            for (const std::string_view row : rows)
              std::ranges::copy(ByteReader(row).array<double>(), std::back_inserter(matrix));
          });
  return matrix;
}

}  // namespace adlda
