#include "jobs/trending.h"

#include "trends/trend_builder.h"
#include "trends/trends_file.h"

namespace adlda {
namespace {

/// Collective. Gives `input` the period and the zone of rank 0's `earlier`, and returns its number of
/// records.
std::uint64_t inherit_clock(const std::optional<History>& earlier, Input& input, Communicator& ranks) {
  Bytes message;
  run_on_root(ranks, [&] {
    if (!earlier) return;
    if (input.has(opt::period) && input[opt::period] != earlier->timeline.period())
      throw InputError(fmt::format("the earlier trends are by the {}", name_of(earlier->timeline.period())),
                       fmt::format("leave {} out", opt::period));
    if (input.has(opt::time_zone) && input[opt::time_zone] != earlier->time_zone)
      throw InputError(fmt::format("the earlier trends have another {}", opt::time_zone), "leave it out");
    put_fixed(message, earlier->timeline.period());
    put_string(message, earlier->time_zone);
    put_varint(message, earlier->records);
  });
  ranks.broadcast(message);
  if (message.empty()) return 0;
  ByteReader in(message);
  input.set(opt::period, in.fixed<Period>());
  if (const std::string zone(in.string()); !zone.empty()) input.set(opt::time_zone, zone);
  return in.varint();
}

History build_history(const TopicModel& model, const Input& input, std::uint64_t records_before,
                      Workers workers, Messages& messages) {
  RecordStream records = RecordStream::open(input, model.text, workers, messages);
  if (records.grouped()) messages.warn("each record has its own time, so they are not pooled");
  const MixInferrer inferrer(model, input);
  TrendBuilder trend_builder(model, input, records_before);
  records.map_bytes(
      1,
      [&](const RecordView& record, Tokenizer& tokenizer, Bytes& note) {
        if (!record.time() || inferrer.is_hidden(record, tokenizer)) return;
        std::vector<Term> terms;
        const TopicMix mix = inferrer.of_record(record, tokenizer, terms);
        trend_builder.see(record, terms, mix.shares, note);
      },
      [&](std::span<const std::string_view> notes) {
        for (const std::string_view note : notes) {
          if (!note.empty()) trend_builder.keep(note);
        }
      });
  return trend_builder.finish(records.num_documents(), workers.ranks);
}

}  // namespace

std::optional<History> earlier_history(const TopicModel& model, const Input& input,
                                       const Option<std::string>& option) {
  if (!input.has(option)) return std::nullopt;
  History history = input.earlier_trends.empty() ? load_history(input[option], *input.guard)
                                                 : read_history(input.earlier_trends, input[option]);
  history.adopt(model);
  return history;
}

std::optional<Trends> follow_topics(const TopicModel& model, Input input, Workers workers,
                                    Messages& messages) {
  std::optional<History> earlier;
  run_on_root(workers.ranks, [&] {
    if (!input.has(opt::time_column))
      throw InputError(fmt::format("{} is missing", opt::time_column),
                       "name the column with each record's time");
    earlier = earlier_history(model, input, opt::earlier_trends);
  });
  input.clock = Clock::local;
  const std::uint64_t records_before = inherit_clock(earlier, input, workers.ranks);
  History history = build_history(model, input, records_before, workers, messages);
  std::optional<Trends> trends;
  run_on_root(workers.ranks, [&] {
    if (std::ranges::none_of(history.timeline.rows(),
                             [](const auto& row) { return row.second.with_topics > 0; }))
      throw InputError("no record has both a time and a word that the model knows",
                       fmt::format("check {} and {}", opt::time_column, opt::text_column));
    if (!earlier) return static_cast<void>(trends.emplace(std::move(history), model));
    earlier->add(std::move(history));
    trends.emplace(std::move(*earlier), model);
  });
  return trends;
}

}  // namespace adlda
