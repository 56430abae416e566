#include "base/json.h"
#include "cli/command.h"
#include "cli/shared_options.h"
#include "jobs/text_recommendation.h"
#include "model/model_file.h"

namespace adlda {
namespace {

class RecommendCommand final : public Command {
 public:
  CommandInfo info() const override {
    return {"recommend",
            "[MODEL]",
            "For each text or profile, find the most similar ones by words and topics. Without MODEL, both "
            "sides are outputs of infer.",
            "adlda recommend run --for history.csv --group-for-by user --from posts.csv --excerpt 40",
            0,
            1,
            Parallelism::ranks};
  }

  Options options() override {
    RecommendOptions& sides = recommend_.sides;
    Period unused{};
    Options times = time_options(recommend_.read, unused);
    times.pop_back();
    Options for_text =
        Options{
            text_option("group-for-by", "COLUMN", "one query for each value, such as a user",
                        recommend_.query_group),
            text_option("group-from-by", "COLUMN", "one candidate for each value",
                        recommend_.candidate_group),
            number_option("topic-weight", "F", "from 0, words alone, to 1, topics alone",
                          recommend_.topic_weight, {0, 1}),
            choice_option("repeats", "drop lists only the best of near-copies", recommend_.repeats),
            number_option(
                "half-life", "DAYS",
                "with --time-column: older candidates score less, and older posts weigh less in a profile",
                recommend_.half_life, {0, 1e9, true}),
            number_option("excerpt", "N", "add so many characters of each match's text",
                          recommend_.excerpt_characters, {0, 1e6}),
            text_option("truth", "FILE",
                        "pairs that were really chosen, as for --exclude: prints recall and nDCG in place of "
                        "the matches",
                        recommend_.truth_file),
            switch_option("json", "with --truth: write JSON", json_)} +
        times + inference_options(recommend_.inference) + reading_options(recommend_.read);
    for (Option& option : for_text) {
      option.set = [this, name = option.name, set = option.set](const std::string& value) {
        text_flag_ = name;
        set(value);
      };
    }
    return Options{
               text_option("for", "FILE", "the queries", sides.queries_file).required(),
               text_option("from", "FILE", "the candidates; if it is the same file, no query matches itself",
                           sides.candidates_file)
                   .required(),
               number_option("top", "N", "matches for each query", sides.top, {1, 1e9}),
               text_option(
                   "exclude", "FILE",
                   "pairs to leave out: a query's id and a candidate's on each line, or an earlier output",
                   sides.exclusions_file)} +
           for_text;
  }

  int run(Context& context) override {
    const auto write = [&](std::string_view lines) { context.console.result(lines); };
    if (context.operands.empty()) {
      run_on_root(context.workers.ranks, [&] {
        if (!text_flag_.empty())
          throw InputError(fmt::format("--{} is for text, and so needs a MODEL", text_flag_),
                           "name one after `recommend`");
        recommend(recommend_.sides, context.workers.threads, write, context.console);
      });
      return exit_done;
    }
    run_on_all_ranks(context.workers.ranks, [&] { check_flags(); });
    for (std::string* group : {&recommend_.query_group, &recommend_.candidate_group}) {
      if (group->empty()) *group = recommend_.read.group_column;
    }
    recommend_.inference.simd = context.cluster.common_simd();
    const TopicModel model = load_model(context.operands[0], context.workers.ranks);
    const TruthResult result =
        recommend_from_text(model, recommend_, context.workers, write, context.console);
    if (!recommend_.truth_file.empty()) context.console.result(json_ ? as_json(result) : as_text(result));
    return exit_done;
  }

 private:
  void check_flags() const {
    if (recommend_.half_life.has_value() == recommend_.read.time_column.empty())
      throw InputError("--half-life and --time-column have no effect without each other",
                       "give both, or neither");
    if (recommend_.sides.queries_file == "-" && recommend_.sides.candidates_file == "-")
      throw InputError("only one side can come from standard input", "name a file for --from");
  }

  std::array<std::pair<std::string, ListQuality>, 4> named_rows(const TruthResult& result) const {
    const std::vector<ListQuality>& all = result.by_weight;
    return {{{"words", all.front()},
             {"topics", all.back()},
             {"blend", *std::ranges::find(all, recommend_.topic_weight, &ListQuality::topic_weight)},
             {"best", std::ranges::max(
                          all, {}, [](const ListQuality& row) { return std::pair(row.recall, row.ndcg); })}}};
  }

  std::string as_json(const TruthResult& result) const {
    const auto entry = [](const ListQuality& row) {
      return Json{{"topic_weight", row.topic_weight}, {"recall", row.recall}, {"ndcg", row.ndcg}};
    };
    Json all{{"queries", result.queries}, {"top", recommend_.sides.top}};
    for (const auto& [name, row] : named_rows(result)) all[name] = entry(row);
    for (const ListQuality& row : result.by_weight) all["by_weight"].push_back(entry(row));
    return json_text(all);
  }

  std::string as_text(const TruthResult& result) const {
    std::string text =
        fmt::format("score   recall    nDCG  --topic-weight   (at {}, over {} of the queries)\n",
                    recommend_.sides.top, with_commas(result.queries));
    for (const auto& [name, row] : named_rows(result))
      text += fmt::format("{:<6} {:7.4f} {:7.4f}  {}\n", name, row.recall, row.ndcg, row.topic_weight);
    return text;
  }

  TextRecommendOptions recommend_;
  std::string text_flag_;  // One that was given.
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_recommend() { return std::make_unique<RecommendCommand>(); }

}  // namespace adlda
