#include "jobs/inference.h"

#include <cmath>

#include "corpus/held_out.h"
#include "jobs/mix_file.h"

namespace adlda {
namespace {

struct InferredRow {
  std::string text;
  TokenTally tokens;

  friend auto fields_of(InferredRow& row) { return std::tie(row.text, row.tokens); }
};

/// The tally is rank 0's.
TokenTally infer_streaming(RecordStream& records, const Analyzer& analyzer, const MixLayout& layout,
                           MixFile* file, Workers workers) {
  const AnalysisOptions options = layout.analysis_options();
  TokenTally tally;
  records.map(
      layout.typical_row_bytes(),
      [&](const RecordView& record, Tokenizer& tokenizer) {
        const Analysis analysis = analyzer.analyze(record.tokenize(tokenizer), options);
        InferredRow row{{}, {analysis.known, analysis.unknown}};
        row.text.reserve(layout.typical_row_bytes());
        layout.format(record.name(), analysis, row.text, record.error);
        return row;
      },
      [&](std::span<const InferredRow> rows) {
        for (const InferredRow& row : rows) {
          file->add(row.text);
          tally.add(row.tokens);
        }
        file->deliver();
      },
      Consumers::root_meanwhile);
  run_on_root(workers.ranks, [&] { file->commit(); });
  return tally;
}

/// A group's records may be anywhere in the input, so all are read before any group is inferred.
TokenTally infer_pooled(RecordStream& records, const Analyzer& analyzer, const MixLayout& layout,
                        MixFile* file, Workers workers) {
  const Corpus corpus = load_as_counted(records, workers, true);
  const AnalysisOptions options = layout.analysis_options();
  std::vector<DocumentCursor> cursors(corpus.shards.begin(), corpus.shards.end());
  std::vector<Unshared<TokenTally>> tallies(corpus.shards.size());
  write_rows(file, layout, corpus, workers, [&](std::size_t local, std::size_t index, Bytes& row) {
    const Analysis analysis = analyzer.analyze(corpus.lexicon.spelt_out(cursors[local].next()), options);
    tallies[local].add({analysis.known, analysis.unknown});
    layout.format(corpus.labels[local][index].name, analysis, row);
  });
  TokenTally own;
  for (const TokenTally& shard : tallies) own.add(shard);
  TokenTally all;
  for (const TokenTally& part : all_gather_values(workers.ranks, own)) all.add(part);
  return all;
}

}  // namespace

InferenceSettings inference_settings(const Options& options, InferenceSettings defaults) {
  if (const auto sweeps = options[opt::inference_sweeps]) defaults.schedule = schedule_of(*sweeps);
  defaults.prefers_gibbs = options.has(opt::inference_sweeps);
  defaults.method = options[opt::method];
  defaults.seed = options[opt::inference_seed];
  defaults.simd = options[opt::simd];
  return defaults;
}

void TokenTally::warn_if_mostly_unknown(const TopicModel& model, std::int64_t tolerated,
                                        Messages& messages) const {
  const std::int64_t num_known = std::llround(known);
  const std::int64_t num_unknown = std::llround(unknown);
  if (num_unknown <= std::max(num_known, tolerated)) return;
  messages.warn(
      fmt::format("{}% of the tokens are unknown to the model, which splits text with the tokenizer `{}`; "
                  "check {} and {}, and that the text is like the training text",
                  100 * num_unknown / (num_known + num_unknown), name_of(model.text.tokenizer.kind),
                  opt::format, opt::encoding));
}

void run_inference(const TopicModel& model, const Input& input, Workers workers, Messages& messages) {
  RecordStream records = RecordStream::open(input, model.text, workers, messages);
  const std::string out = input[opt::mix_file];
  const MixLayout layout(out, model, input[opt::min_share]);
  std::optional<MixFile> file;
  run_on_root(workers.ranks, [&] {
    reserve_mix_file(out, *input.guard, messages);
    file.emplace(out, layout, *input.guard);
  });

  const Analyzer analyzer(model, inference_settings(input));
  const auto infer = records.grouped() ? infer_pooled : infer_streaming;
  infer(records, analyzer, layout, file ? &*file : nullptr, workers)
      .warn_if_mostly_unknown(model, 0, messages);
}

}  // namespace adlda
