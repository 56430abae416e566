#include "jobs/recommendation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/strings.h"
#include "recommend/mix_index.h"
#include "recommend/pairs.h"

namespace adlda {
namespace {

std::string matches_line(const Mixes& queries, std::size_t query, const Mixes& candidates,
                         const std::vector<Match>& matches) {
  constexpr std::size_t num_reasons = 3;
  std::vector<std::string> entries;
  for (const Match& match : matches) {
    std::vector<std::size_t> topics;
    for (const TopicId topic : shared_topics(queries[query], candidates[match.index], num_reasons))
      topics.push_back(to_index(topic));
    entries.push_back(fmt::format(R"({{"id": {}, "score": {:.9g}, "topics": [{}]}})",
                                  json_string(candidates.id(match.index)), match.score,
                                  fmt::join(topics, ", ")));
  }
  return fmt::format("{{\"id\": {}, \"matches\": [{}]}}\n", json_string(queries.id(query)),
                     fmt::join(entries, ", "));
}

}  // namespace

void warn_of_idle_exclusions(const RecommendOptions& options, Messages& messages) {
  messages.warn(fmt::format("no line of {} starts with an id of {}, so nothing was left out",
                            options.exclusions_file, options.queries_file));
}

void recommend(const RecommendOptions& options, ThreadPool& threads,
               const std::function<void(std::string_view)>& write, Messages& messages) {
  const PairLog log = PairLog::read(options.exclusions_file, "UTF-8", messages);
  const Mixes queries = read_mixes(options.queries_file);
  const bool same_name = options.queries_file == options.candidates_file;
  const Mixes other = same_name ? Mixes() : read_mixes(options.candidates_file);
  const Mixes& candidates = same_name ? queries : other;
  const bool same_file =
      same_name || (queries.size() == other.size() && queries.fingerprint() == other.fingerprint());

  auto lineages = queries.lines;
  lineages.insert(candidates.lines.begin(), candidates.lines.end());
  if (lineages.size() > 1) {
    messages.warn(fmt::format(
        "the mixes of {} and {} come from unrelated models ({}), whose topic numbers mean "
        "different things; infer all with one model, or with its updates",
        options.queries_file, options.candidates_file, excerpt(fmt::to_string(fmt::join(lineages, ", ")))));
  }

  auto origins = queries.origins;
  origins.insert(candidates.origins.begin(), candidates.origins.end());
  const auto clash = std::ranges::adjacent_find(origins, {}, [](const auto& origin) { return origin.first; });
  if (clash != origins.end() && lineages.size() == 1) {
    throw InputError(
        fmt::format("the mixes of {} and {} come from two updates that each added a topic {} of their own",
                    options.queries_file, options.candidates_file, clash->first),
        "infer again, with the model in use, those of the update that was abandoned");
  }
  SingleProcess alone;
  const Pairs exclusions = log.pairs(
      [&](const auto& visit) {
        for (std::size_t index = 0; index < candidates.size(); ++index) visit(candidates.id(index));
      },
      alone, messages);
  const MixIndex index(candidates);
  std::atomic<bool> any_excluded = false;
  const auto query_at = [&](std::size_t number) {
    const std::string& id = queries.id(number);
    const auto excluded = exclusions.find(plain_id(id));
    if (excluded != exclusions.end()) any_excluded = true;
    return Query{queries[number], [&, excluded](std::size_t candidate) {
                   return !(same_file && candidates.id(candidate) == id) &&
                          (excluded == exclusions.end() ||
                           !excluded->second.contains(plain_id(candidates.id(candidate))));
                 }};
  };
  constexpr std::size_t batch_size = 128;
  const std::size_t round_size = 4 * threads.size() * batch_size;
  for (std::size_t round = 0; round < queries.size(); round += round_size) {
    std::vector<std::string> lines((std::min(round_size, queries.size() - round) + batch_size - 1) /
                                   batch_size);
    threads.for_each(lines.size(), [&](std::size_t part, std::size_t) {
      const std::size_t first = round + part * batch_size;
      std::vector<Query> batch;
      for (std::size_t i = first; i < std::min(first + batch_size, queries.size()); ++i)
        batch.push_back(query_at(i));
      std::size_t number = first;
      for (const std::vector<Match>& matches : index.top(batch, options.top))
        lines[part] += matches_line(queries, number++, candidates, matches);
    });
    write(fmt::to_string(fmt::join(lines, "")));
  }
  if (!options.exclusions_file.empty() && !any_excluded) warn_of_idle_exclusions(options, messages);
}

}  // namespace adlda
