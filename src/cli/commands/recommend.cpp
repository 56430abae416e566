#include "cli/command.h"
#include "jobs/recommendation.h"

namespace adlda {
namespace {

std::string json_line(const RecommendedList& list, bool is_from_text, bool has_excerpts) {
  std::vector<std::string> entries;
  for (const Recommendation& match : list.matches) {
    std::string entry = fmt::format(R"({{"id": {}, "score": {:.{}g}, "topics": [{}])", json_string(match.id),
                                    match.score, is_from_text ? 6 : 9, fmt::join(match.topics, ", "));
    std::vector<std::string> words;
    for (const std::string& word : match.words) words.push_back(json_string(word));
    if (is_from_text) entry += fmt::format(R"(, "words": [{}])", fmt::join(words, ", "));
    if (!match.category.empty()) entry += R"(, "category": )" + json_string(match.category);
    if (has_excerpts) entry += R"(, "text": )" + json_string(match.text);
    entries.push_back(entry + '}');
  }
  return fmt::format("{{\"id\": {}, \"matches\": [{}]}}\n", json_string(list.query),
                     fmt::join(entries, ", "));
}

std::array<std::pair<std::string, ListQuality>, 4> named_rows(const TruthResult& result,
                                                              const Options& options) {
  const std::vector<ListQuality>& all = result.by_weight;
  return {{{"words", all.front()},
           {"topics", all.back()},
           {"blend", *std::ranges::find(all, options[opt::topic_weight], &ListQuality::topic_weight)},
           {"best", std::ranges::max(
                        all, {}, [](const ListQuality& row) { return std::pair(row.recall, row.ndcg); })}}};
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
  std::string text = fmt::format("score   recall    nDCG  --topic-weight   (at {}, over {} of the queries)\n",
                                 options[opt::top], with_commas(result.queries));
  for (const auto& [name, row] : named_rows(result, options))
    text += fmt::format("{:<6} {:7.4f} {:7.4f}  {}\n", name, row.recall, row.ndcg, row.topic_weight);
  return text;
}

void refuse_text_options(const Options& options) {
  for (const OptionSpec* option : options_in(
           {&opt::recommending_text, &opt::reading, &opt::times, &opt::inference, &opt::json_output})) {
    if (options.has(*option))
      throw InputError(fmt::format("{} is for text, and so needs a MODEL", *option),
                       "name one after `recommend`");
  }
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
  const TopicModel model = context.take_model();
  const TruthResult result = recommend_from_text(model, input, {}, context.workers, print, context.console);
  if (input.has(opt::truth) && context.workers.ranks.is_root())
    context.console.result(input[opt::json] ? as_json(result, input) : as_text(result, input));
}

}  // namespace adlda
