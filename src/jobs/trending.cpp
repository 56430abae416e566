#include "jobs/trending.h"

namespace adlda {

Timeline follow_topics(const TopicModel& model, RecordStream& records, Period period,
                       const InferenceOptions& options, Workers workers, Messages& messages) {
  if (records.grouped()) messages.warn("each record has its own time, so they are not pooled");
  const MixInferrer inferrer(model, options);
  std::vector<Tokenizer> tokenizers = records.make_tokenizers();
  Timeline timeline(period, model.num_topics());
  records.map(
      1,
      [&](const RecordView& record, std::size_t worker, Bytes&) {
        if (const auto time = record.time())
          timeline.add(*time, inferrer.of_record(record, tokenizers[worker]).shares);
      },
      [](std::span<const std::string_view>) {});
  timeline.sum_on_root(workers.ranks);
  run_on_root(workers.ranks, [&] {
    if (std::ranges::any_of(timeline.rows(), [](const auto& row) { return row.second.with_topics > 0; }))
      return;
    throw InputError("no record has both a time and a word that the model knows",
                     "check --time-column and --text-column");
  });
  return timeline;
}

}  // namespace adlda
