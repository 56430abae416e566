#include "base/strings.h"
#include "cli/command.h"
#include "cli/topic_table.h"
#include "evaluate/review.h"
#include "jobs/evaluation.h"
#include "jobs/tag_scoring.h"

namespace adlda {
namespace {

constexpr std::size_t confusions_shown = 10;

std::string as_text(const Evaluation& result) {
  std::vector<std::size_t> all(result.topics.size());
  std::iota(all.begin(), all.end(), 0);
  const Coherence& mean = result.mean;
  return fmt::format(
      "{}\nPMI         {:.3f} (median {:.3f})\nNPMI        {:.3f} (median {:.3f})\nUMass       "
      "{:.3f}\ndiversity   {:.3f}\n{}weakest     {}\n",
      topic_table(result.topics, result.scores, all, result.curation), mean.pmi, mean.pmi_median, mean.npmi,
      mean.npmi_median, mean.umass, result.diversity,
      result.perplexity ? fmt::format("perplexity  {:.1f}\n", *result.perplexity) : "",
      fmt::join(result.weakest_few(), ", "));
}

/// At large K there may be hundreds of edits, which nobody would read or paste.
std::string advice(const Review& review, const std::string& edit_command) {
  constexpr std::size_t max_command_bytes = 400;
  if (edit_command.size() > max_command_bytes)
    return fmt::format(
        "duplicates  {}\nfiller      {}\n\nWith --json, `duplicates` and `filler` list them, and `edit` is a "
        "command that fixes them.\n",
        counted(review.duplicates.size(), "group"), counted(review.filler.size(), "topic"));
  std::string text;
  for (const std::vector<std::size_t>& group : review.duplicates)
    text += fmt::format("duplicates  {}\n", fmt::join(group, ", "));
  if (!review.filler.empty()) text += fmt::format("filler      {}\n", fmt::join(review.filler, ", "));
  return text.empty() ? text : fmt::format("{}\nIf you agree, this fixes them:\n{}\n", text, edit_command);
}

Json as_json(const Evaluation& result, const std::string& edit_command) {
  Json all = measures_json(result);
  all["weakest"] = result.weakest_few();
  all["duplicates"] = result.review.duplicates;
  all["filler"] = result.review.filler;
  all["edit"] = edit_command.empty() ? Json() : Json(edit_command);
  for (std::size_t topic = 0; topic < result.topics.size(); ++topic) {
    Json entry{{"topic", topic}};
    entry.update(measures_json(result.scores[topic]));
    entry["words"] = result.topics[topic];
    all["topics"].push_back(std::move(entry));
  }
  return all;
}

Json tags_json(const ConfusionMatrix& tally, const std::vector<Category>& categories) {
  const auto name = [&](std::size_t number) {
    return number < categories.size() ? Json(categories[number].name) : Json();
  };
  Json all{{"documents", tally.size()},      {"f1", tally.f1()},
           {"precision", tally.precision()}, {"recall", tally.recall()},
           {"accuracy", tally.accuracy()},   {"accuracy_of_always_none", tally.share_of_none()},
           {"macro_f1", tally.macro_f1()},   {"confusions", Json::array()}};
  for (std::size_t at = 0; at < categories.size(); ++at)
    all["categories"].push_back({{"category", name(at)},
                                 {"documents", tally.support(at)},
                                 {"precision", tally.precision(at)},
                                 {"recall", tally.recall(at)}});
  for (const auto [truth, found, count] : tally.confusions(confusions_shown))
    all["confusions"].push_back({{"label", name(truth)}, {"category", name(found)}, {"documents", count}});
  for (const auto [least, count, right] : tally.bands)
    all["confidence"].push_back(
        {{"from", least},
         {"documents", count},
         {"right", count > 0 ? Json(static_cast<double>(right) / static_cast<double>(count)) : Json()}});
  return all;
}

std::string tags_text(const Json& all) {
  const auto name = [](const Json& value) {
    return value.is_null() ? "(none)" : printable({value.get<std::string>()});
  };
  const auto documents = [](const Json& row) { return row["documents"].get<std::uint64_t>(); };
  const auto figure = [&](const char* key) { return all[key].get<double>(); };
  std::string text = fmt::format(
      "F1        {:.3f}, from a precision of {:.3f} and a recall of {:.3f}\nmacro F1  {:.3f}\n"
      "accuracy  {:.3f}, of {}; always answering none would get {:.3f}\n\ndocuments  precision  recall  "
      "category\n",
      figure("f1"), figure("precision"), figure("recall"), figure("macro_f1"), figure("accuracy"),
      counted(documents(all), "document"), figure("accuracy_of_always_none"));
  for (const Json& row : all["categories"])
    text += fmt::format("{:9} {:10.3f} {:7.3f}  {}\n", documents(row), row["precision"].get<double>(),
                        row["recall"].get<double>(), name(row["category"]));
  text += "\ndocuments  label, and what it was taken for\n";
  for (const Json& row : all["confusions"])
    text += fmt::format("{:9}  {}, {}\n", documents(row), name(row["label"]), name(row["category"]));
  text += "\ndocuments  confidence  right\n";
  for (const Json& row : all["confidence"]) {
    if (documents(row) > 0)
      text += fmt::format("{:9}    from {:.1f}  {:.3f}\n", documents(row), row["from"].get<double>(),
                          row["right"].get<double>());
  }
  return text;
}

void show_tags(const TopicModel& model, Context& context) {
  const ConfusionMatrix tally = evaluate_tags(model, context.input, context.workers, context.console);
  const Json all = tags_json(tally, model.tagger->categories);
  context.console.result(context.input[opt::json] ? json_text(all) : tags_text(all));
}

}  // namespace

void eval_main(Context& context) {
  const bool has_model = !context.input.has(opt::topic_words);
  const std::string path = has_model ? context.take_operand() : "";
  run_on_all_ranks(context.workers.ranks, [&] {
    if (context.input.paths.empty())
      throw InputError("eval needs MODEL CORPUS...", "add the text to score the topics on");
  });
  if (has_model && (context.input.has(opt::label_column) || context.input.has(opt::none_label) ||
                    context.input[opt::format] == Format::fasttext))
    return show_tags(load_model(path, context.guard(), context.workers.ranks), context);
  const TopicModel model =
      has_model ? load_model(path, context.guard(), context.workers.ranks) : TopicModel();
  const Evaluation result = has_model ? run_evaluation(model, context.input, context.workers, context.console)
                                      : evaluate_word_lists(context.input, context.workers, context.console);
  const std::string edit_command = result.review.edit_command(path);
  const Json tags = result.tags ? tags_json(*result.tags, model.tagger->categories) : Json();
  if (!context.input[opt::json])
    return context.console.result(as_text(result) + advice(result.review, edit_command) +
                                  (result.tags ? '\n' + tags_text(tags) : ""));
  Json all = as_json(result, edit_command);
  if (result.tags) all.update(tags);
  context.console.result(json_text(all));
}

}  // namespace adlda
