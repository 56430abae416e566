#include "jobs/trending.h"

#include "model/top_words.h"

namespace adlda {

namespace {

Trends trends_of(const Timeline& timeline, const TopicModel& model) {
  Trends trends{{}, {}, {}, {}, topic_names(model)};
  for (const auto& [start, row] : timeline.rows()) {
    trends.periods.push_back(period_name(timeline.period(), start));
    trends.documents.push_back(row.documents);
    std::vector<double>& shares = trends.shares.emplace_back();
    for (std::size_t topic = 0; topic < model.num_topics(); ++topic) shares.push_back(row.share(topic));
  }
  for (const Burst& burst : find_bursts(timeline))
    trends.bursts.emplace_back(period_name(timeline.period(), burst.period), burst);
  return trends;
}

}  // namespace

Trends follow_topics(const TopicModel& model, const Input& input, Workers workers, Messages& messages) {
  run_on_all_ranks(workers.ranks, [&] {
    if (!input.has(opt::time_column))
      throw InputError(fmt::format("{} is missing", opt::time_column),
                       "name the column with each record's time");
  });
  RecordStream records = RecordStream::open(input, {&model.text}, workers, messages);
  if (records.grouped()) messages.warn("each record has its own time, so they are not pooled");
  const MixInferrer inferrer(model, input);
  Timeline timeline(input[opt::period], model.num_topics());
  records.map(
      1,
      [&](const RecordView& record, Tokenizer& tokenizer, Bytes&) {
        if (const auto time = record.time(); time && !inferrer.is_hidden(record, tokenizer))
          timeline.add(*time, inferrer.of_record(record, tokenizer).shares);
      },
      [](std::span<const std::string_view>) {});
  timeline.sum_on_root(workers.ranks);
  run_on_root(workers.ranks, [&] {
    if (std::ranges::any_of(timeline.rows(), [](const auto& row) { return row.second.with_topics > 0; }))
      return;
    throw InputError("no record has both a time and a word that the model knows",
                     fmt::format("check {} and {}", opt::time_column, opt::text_column));
  });
  return workers.ranks.is_root() ? trends_of(timeline, model) : Trends();
}

}  // namespace adlda
