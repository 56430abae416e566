#include "base/strings.h"
#include "cli/command.h"
#include "io/own_files.h"
#include "jobs/recommendation.h"

namespace adlda {
namespace {

std::vector<std::pair<std::string, ListQuality>> named_rows(const TruthResult& result,
                                                            const Options& options) {
  const std::vector<ListQuality>& all = result.by_weight;
  std::vector<std::pair<std::string, ListQuality>> rows{{"words", all.front()}, {"topics", all.back()}};
  for (std::size_t at = 0; at < result.with_clicks.size(); ++at)
    rows.emplace_back(click_rows.at(at), result.with_clicks[at]);
  if (!result.with_clicks.empty()) return rows;
  rows.emplace_back("blend", *std::ranges::find(all, options[opt::topic_weight], &ListQuality::topic_weight));
  rows.emplace_back("best", std::ranges::max(all, {}, [](const ListQuality& row) {
                      return std::pair(row.recall, row.ndcg);
                    }));
  return rows;
}

std::string as_json(const TruthResult& result, const Options& options) {
  const auto entry = [](const ListQuality& row) {
    return Json{{"topic_weight", row.topic_weight}, {"recall", row.recall}, {"ndcg", row.ndcg}};
  };
  Json all{{"queries", result.queries}, {"top", options[opt::top]}};
  for (const auto& [name, row] : named_rows(result, options)) all[name] = entry(row);
  for (const ListQuality& row : result.by_weight) all["by_weight"].push_back(entry(row));
  return json_text(all);
}

std::string as_text(const TruthResult& result, const Options& options) {
  std::string text =
      fmt::format("score         recall    nDCG  --topic-weight   (at {}, over {} of the queries)\n",
                  options[opt::top], with_commas(result.queries));
  for (const auto& [name, row] : named_rows(result, options))
    text += fmt::format("{:<12} {:7.4f} {:7.4f}  {}\n", name, row.recall, row.ndcg, row.topic_weight);
  return text;
}

void refuse_text_options(const Options& options) {
  const std::array<const OptionSpec*, 9> log_options{&opt::user_column, &opt::item_column, &opt::event_column,
                                                     &opt::events,      &opt::encoding,    &opt::no_header,
                                                     &opt::separator,   &opt::quoting,     &opt::bad_records};
  for (const OptionSpec* option :
       options_in({&opt::recommending_text, &opt::clicking, &opt::ranking, &opt::reading, &opt::times,
                   &opt::inference, &opt::json_output})) {
    const bool is_for_log = options.has(opt::exclude) && std::ranges::count(log_options, option) > 0;
    if (options.has(*option) && !is_for_log)
      throw InputError(fmt::format("{} is for text, and so needs a MODEL", *option),
                       "name one after `recommend`");
  }
  if (!options.has(opt::queries) || !options.has(opt::candidates))
    throw InputError(fmt::format("{} is missing", options.has(opt::queries) ? opt::candidates : opt::queries),
                     "name two outputs of infer, or a MODEL or an index");
}

/// An index's posts were pooled, and got their authors, when they were added.
void refuse_options_for_new_posts(const Options& options, const IndexState& index) {
  if (options.has(opt::candidates)) return;
  if (options.has(opt::group_from_by) &&
      ascii_lower(options[opt::group_from_by]) != ascii_lower(index.group_column))
    throw InputError(fmt::format("{} cannot pool the posts that an index holds", opt::group_from_by),
                     "make the index with `adlda index --group-by`");
  if (options.has(opt::author_column))
    throw InputError(fmt::format("{} cannot change the posts that an index holds", opt::author_column),
                     "give it to `adlda index`");
}

}  // namespace

void recommend_main(Context& context) {
  const Input& input = context.input;
  const bool has_model = !input.paths.empty();
  const ListsVisitor print = [&](std::span<const RecommendedList> lists) {
    std::string lines;
    for (const RecommendedList& list : lists) lines += json_line(list, has_model, input[opt::excerpt] > 0);
    context.console.result(lines);
  };
  if (!has_model) {
    run_on_root(context.workers.ranks, [&] {
      refuse_text_options(input);
      recommend_from_mixes(input, context.workers.threads, print, context.console);
    });
    return;
  }
  Communicator& ranks = context.workers.ranks;
  const bool is_stored = any_rank(ranks, ranks.is_root() && is_index(input.paths[0]));
  run_on_all_ranks(ranks, [&] {
    if (!is_stored && !input.has(opt::candidates))
      throw InputError("--from is missing", "name the candidates, or an index in place of the model");
  });
  ListSource source = is_stored ? ListSource(context.take_operand(), input, ranks)
                                : ListSource(std::make_shared<TopicModel>(context.take_model()), input);
  run_on_all_ranks(ranks, [&] { refuse_options_for_new_posts(input, source.state()); });
  const TruthResult result = recommend_from_text(source, input, {}, context.workers, print, context.console);
  if (input.has(opt::truth) && context.workers.ranks.is_root())
    context.console.result(input[opt::json] ? as_json(result, input) : as_text(result, input));
}

}  // namespace adlda
