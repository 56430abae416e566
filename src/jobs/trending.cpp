#include "jobs/trending.h"

#include "base/hash.h"
#include "jobs/inference.h"
#include "trends/trends_file.h"

namespace adlda {
namespace {

/// How the posts are counted. A run that adds to an earlier result must do as that did.
struct Counting {
  Period period = Period::day;
  std::string time_zone;
  std::uint64_t records_before = 0;

  friend auto fields_of(Counting& counting) {
    return std::tie(counting.period, counting.time_zone, counting.records_before);
  }
};

Counting resolve_counting(const Options& options, const std::optional<History>& earlier) {
  if (!earlier) return {options[opt::period], options[opt::time_zone]};
  if (options.has(opt::period) && options[opt::period] != earlier->timeline.period())
    throw InputError(fmt::format("the earlier trends are by the {}", name_of(earlier->timeline.period())),
                     fmt::format("leave {} out", opt::period));
  if (options.has(opt::time_zone) && options[opt::time_zone] != earlier->time_zone)
    throw InputError(fmt::format("the earlier trends have another {}", opt::time_zone), "leave it out");
  return {earlier->timeline.period(), earlier->time_zone, earlier->records};
}

Input in_zone(const std::string& time_zone, Input input) {
  if (!time_zone.empty()) input.set(opt::time_zone, time_zone);
  return input;
}

/// Collective. Moves the other ranks' rows to rank 0, in rounds that bound what it receives at once.
void sum_on_root(Timeline& timeline, Communicator& ranks) {
  using Rows = std::vector<std::pair<LocalTime, Timeline::Row>>;
  constexpr std::size_t round_bytes = std::size_t{64} << 20;
  const std::size_t rows_each =
      divide_up(round_bytes, ranks.size() * timeline.num_topics() * 2 * sizeof(std::int64_t));
  while (any_rank(ranks, !ranks.is_root() && !timeline.rows().empty())) {
    const std::vector<Bytes> messages =
        gather(ranks, encoded(timeline.take_rows(ranks.is_root() ? 0 : rows_each)));
    run_on_root(ranks, [&] {
      for (const Bytes& message : messages) {
        for (const auto& [start, row] : decoded_as<Rows>(message)) timeline.add(start, row);
      }
    });
  }
}

/// Collective. The history is rank 0's.
std::optional<History> build_history(const TopicModel& model, const Input& input, const Counting& counting,
                                     Workers workers, Messages& messages) {
  constexpr std::size_t post_bytes = 2000;
  RecordStream records =
      RecordStream::open(on_local_clock(in_zone(counting.time_zone, input)), model.text, workers, messages);
  if (records.grouped()) messages.warn("each record has its own time, so they are not pooled");
  const Analyzer analyzer(model, inference_settings(input));
  TrendBuilder builder(model, counting.period, counting.time_zone);
  records.map(
      post_bytes,
      [&](const RecordView& record, Tokenizer& tokenizer) -> std::optional<CountedPost> {
        if (!record.time<LocalTime>()) return std::nullopt;
        const TokenizedText text = record.tokenize(tokenizer);
        if (analyzer.is_hidden(text)) return std::nullopt;
        std::vector<Term> terms = analyzer.bag_of_words(text).known;
        const TopicMix mix = analyzer.mix(terms);
        return count_record(builder, record, std::move(terms), mix, counting.records_before);
      },
      [&](std::span<const std::optional<CountedPost>> posts) {
        for (const std::optional<CountedPost>& post : posts) {
          if (post) builder.add(*post);
        }
      },
      Consumers::root_meanwhile);
  sum_on_root(builder.timeline(), workers.ranks);
  std::optional<History> history;
  run_on_root(workers.ranks, [&] {
    history = std::move(builder).finish(records.num_documents(), analyzer.prior(), workers.threads);
  });
  return history;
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

Input on_local_clock(Input input) {
  input.clock = Clock::local;
  return input;
}

CountedPost count_record(TrendBuilder& builder, const RecordView& record, std::vector<Term> terms,
                         const TopicMix& mix, std::uint64_t records_before) {
  const std::uint64_t hash = hash_bytes(
      record.text, hash_bytes(record.counted, hash_bytes(record.id, hash_bytes(record.time_bytes))));
  const std::string quoted = record.text_or_words(quoted_bytes);
  const DatedPost post{
      .id = record.id.empty() ? std::to_string(records_before + record.document + 1) : std::string(record.id),
      .time = record.time<LocalTime>().value_or(LocalTime()),
      .hash = static_cast<std::uint32_t>(hash),
      .text = record.text,
      .quoted = quoted};
  return builder.count(post, std::move(terms), mix);
}

std::optional<Trends> follow_topics(const TopicModel& model, const Input& input, Workers workers,
                                    Messages& messages) {
  std::optional<History> earlier;
  const Counting counting = make_on_root(workers.ranks, [&] {
    if (!input.has(opt::time_column))
      throw InputError(fmt::format("{} is missing", opt::time_column),
                       "name the column with each record's time");
    earlier = earlier_history(model, input, opt::earlier_trends);
    return resolve_counting(input, earlier);
  });
  std::optional<History> history = build_history(model, input, counting, workers, messages);
  std::optional<Trends> trends;
  run_on_root(workers.ranks, [&] {
    if (std::ranges::none_of(history->timeline.rows(),
                             [](const auto& row) { return row.second.with_topics > 0; }))
      throw InputError("no record has both a time and a word that the model knows",
                       fmt::format("check {} and {}", opt::time_column, opt::text_column));
    if (earlier) earlier->add(std::move(*history));
    trends.emplace(std::move(earlier ? *earlier : *history), model);
  });
  return trends;
}

}  // namespace adlda
