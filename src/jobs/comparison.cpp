#include "jobs/comparison.h"

#include "base/private_data.h"
#include "corpus/held_out.h"
#include "corpus/prepared.h"
#include "evaluate/choice_of_topics.h"
#include "jobs/preparation.h"
#include "model/shared_model.h"
#include "records/file_list.h"
#include "report/page.h"
#include "run/metrics.h"

namespace adlda {
namespace {

constexpr std::size_t topics_side_by_side = 8;

WordLists largest_topics(const TopicModel& model, const WordLists& topics) {
  const std::vector<double> shares = model.topic_shares();
  std::vector<std::size_t> order(topics.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t topic) { return shares[topic]; });
  order.resize(std::min(order.size(), topics_side_by_side));
  WordLists largest;
  for (const std::size_t topic : order) largest.push_back(topics[topic]);
  return largest;
}

Input input_for(const ComparedRun& run, Input input) {
  const std::filesystem::path folder = input[opt::run_folder];
  input.paths = {folder / compared_training_name};
  input.clear(opt::tokenizing);
  input.clear(opt::filters);
  input.set(opt::weighting, run.weighting);
  input.set(opt::algorithm, run.algorithm);
  input.set(opt::topics, run.topics);
  input.set(opt::run_folder, folder / run.name);
  input.set(opt::resume, true);
  if (family_of(run.algorithm).has_minibatches) {
    input.set(opt::eval_every, input.given(opt::eval_every).value_or(1));  // It makes few passes.
  } else {
    input.clear(opt::minibatch);
    input.clear(opt::kappa);
    input.clear(opt::tau0);
  }
  return input;
}

std::vector<ComparedRun> combinations(Options options, Weighting own_weighting) {
  if (!options.has(opt::weightings)) options.set(opt::weightings, own_weighting);
  const std::vector usual{Algorithm::gibbs, Algorithm::batch_vb, Algorithm::online_vb};
  std::vector<ComparedRun> runs;
  for (const std::size_t topics : options[opt::compared_topics]) {
    for (const Algorithm algorithm : options.has(opt::algorithms) ? options[opt::algorithms] : usual) {
      for (const Weighting weighting : options[opt::weightings]) {
        ComparedRun& run = runs.emplace_back();
        run.name = fmt::format("{}-{}-k{}", name_of(algorithm), name_of(weighting), topics);
        run.algorithm = algorithm;
        run.weighting = weighting;
        run.topics = topics;
      }
    }
  }
  return runs;
}

void recommend_topics(std::vector<ComparedRun>& runs) {
  std::vector<TopicsTrial> trials;
  for (const ComparedRun& run : runs) {
    if (run.good_topics) trials.push_back({run.topics, *run.good_topics});
  }
  if (trials.empty()) return;
  const ChoiceOfTopics choice = choose_topics(trials);
  std::ranges::find(runs, choice.topics, &ComparedRun::topics)->recommendation = choice.reason;
}

/// Tokenizes the text once for all runs, and returns the held-out part. Resuming tokenizes again, so that
/// each run's checkpoint can detect a changed corpus.
Corpus prepare_text(Input& input, Workers workers, Messages& messages) {
  const std::filesystem::path folder = input[opt::run_folder];
  const std::string training = folder / compared_training_name;
  const std::string test = folder / compared_test_name;
  Input own_test = held_out(input, input[opt::test]);
  Inheritance inherited;
  run_on_root(workers.ranks, [&] {
    if (is_prepared(training))
      inherited.resumed = PreparedReader(training, *input.guard).settings().sections();
    input.guard->release(training);
    for (const auto name :
         {compared_training_name, compared_test_name, comparison_json_name, comparison_page_name})
      input.guard->reserve(folder / name);
    if (input.has(opt::test)) list_files(own_test.paths, own_test, messages);  // Before anything is replaced.
  });
  input.is_resumed = own_test.is_resumed = inherited.resumed.has_value();
  prepare_corpus(input, inherited, training, workers, messages, input.has(opt::test) ? "" : test);
  TextSettings text;
  run_on_root(workers.ranks, [&] { text = PreparedReader(training, *input.guard).settings(); });
  if (input.has(opt::test)) prepare_corpus(own_test, {&text}, test, workers, messages);
  input.set(opt::test, test);
  return load_held_out(held_out(input, test), text, workers, messages);
}

void read_times(const std::string& folder, ComparedRun& run) {
  for (const SweepReport& sweep : read_metrics(folder)) {
    run.seconds += sweep.cost.sample_seconds + sweep.cost.merge_seconds;
    if (sweep.quality) run.curve.emplace_back(run.seconds, sweep.quality->coherence.npmi);
  }
}

}  // namespace

std::vector<ComparedRun> run_comparison(Input input, const Cluster& cluster, Workers workers,
                                        TrainingObserver& progress, Messages& messages) {
  std::optional<RunFolder> folder;
  run_on_root(workers.ranks,
              [&] { folder.emplace(input[opt::run_folder], true, false, *input.guard, messages); });
  const Corpus test = prepare_text(input, workers, messages);
  std::vector<ComparedRun> runs = combinations(input, test.settings.weighting);
  const auto helps_choose = [&](const ComparedRun& run) {
    return input[opt::compared_topics].size() > 1 && run.algorithm == runs[0].algorithm &&
           run.weighting == runs[0].weighting;
  };
  Options scoring;
  scoring.set(opt::simd, cluster.common_simd());

  std::vector<TopicVectors> topics_found;
  for (ComparedRun& run : runs) {
    messages.note(fmt::format("\nrun {} of {}: {}", &run - runs.data() + 1, runs.size(), run.name));
    const Input own = input_for(run, input);
    run_training(own, {}, cluster, workers, progress, messages);
    const TopicModel model = load_model(own[opt::run_folder], *input.guard, workers.ranks);
    run.evaluation = evaluate_model(model, test, scoring, workers);
    if (helps_choose(run)) topics_found.emplace_back(model);
    run.top_topics = &run == runs.data() ? largest_topics(model, run.evaluation.topics)
                                         : most_overlapping(runs[0].top_topics, run.evaluation.topics);
    run_on_root(workers.ranks, [&] { read_times(own[opt::run_folder], run); });
  }

  for (ComparedRun& run : runs) {
    if (!helps_choose(run)) continue;
    messages.note(fmt::format("\n{} again, with another seed", run.name));
    Input again = input_for(run, input);
    again.set(opt::run_folder, again[opt::run_folder] + "-again");
    again.set(opt::seed, again[opt::seed] + 1);
    again.clear(opt::test);  // A small test set lacks many word pairs, which would penalize a large K.
    const TrainingResult result = run_training(again, {}, cluster, workers, progress, messages);
    run.good_topics = count_good_topics(load_model(again[opt::run_folder], *input.guard, workers.ranks),
                                        result.scores, topics_found);
  }
  recommend_topics(runs);

  run_on_root(workers.ranks, [&] {
    write_file(folder->path() / comparison_json_name, json_text(comparison_json(runs)), *input.guard);
    write_file(folder->path() / comparison_page_name, make_page(PageKind::comparison, comparison_json(runs)),
               *input.guard);
  });
  return runs;
}

Json comparison_json(const std::vector<ComparedRun>& runs) {
  Json entries = Json::array();
  for (const ComparedRun& run : runs) {
    Json entry{{"name", run.name},
               {"algorithm", name_of(run.algorithm)},
               {"weighting", name_of(run.weighting)},
               {"topics", run.topics},
               {"seconds", rounded(run.seconds, 6)}};
    entry.update(measures_json(run.evaluation));
    if (run.good_topics) entry["good_topics"] = *run.good_topics;
    entry["recommended"] = run.recommendation.empty() ? Json() : Json(run.topics);
    if (!run.recommendation.empty()) entry["reason"] = run.recommendation;
    Json& curve = entry["curve"] = Json::array();
    for (const auto& [seconds, npmi] : run.curve) curve.push_back({rounded(seconds, 4), rounded(npmi, 4)});
    WordLists shown = run.top_topics;
    for (auto& words : shown) std::ranges::transform(words, words.begin(), value_without_private);
    entry["top_topics"] = shown;
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace adlda
