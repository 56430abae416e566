#include "jobs/comparison.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "corpus/held_out.h"
#include "corpus/prepared.h"
#include "evaluate/choice_of_topics.h"
#include "io/file_guard.h"
#include "io/file_list.h"
#include "jobs/preparation.h"
#include "model/model_file.h"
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

/// For each of `wanted`, the topic that has most of its words, the leading ones counting more.
WordLists most_similar(const WordLists& wanted, const WordLists& topics) {
  WordLists found;
  for (const std::vector<std::string>& words : wanted) {
    found.push_back(*std::ranges::max_element(topics, {}, [&](const std::vector<std::string>& topic) {
      std::size_t overlap = 0;
      for (std::size_t i = 0; i < words.size(); ++i)
        overlap += (2 * words.size() - i) * static_cast<std::size_t>(std::ranges::count(topic, words[i]));
      return overlap;
    }));
  }
  return found;
}

TrainOptions options_for(const ComparedRun& run, const TrainOptions& shared, const std::string& prepared) {
  TrainOptions train = shared;
  train.read.paths = {prepared};
  train.text = {};
  train.text.weighting = run.weighting;
  train.model.algorithm = run.algorithm;
  train.model.topics = run.topics;
  train.out = std::filesystem::path(shared.out) / run.name;
  train.resume = true;
  if (family_of(run.algorithm).has_minibatches) {
    train.eval_every = shared.eval_every.value_or(1);  // It makes few passes.
  } else {
    train.model.minibatch.reset();
    train.model.kappa = train.model.tau0 = std::nullopt;
  }
  return train;
}

std::vector<ComparedRun> combinations(const CompareOptions& options, Weighting own_weighting) {
  std::vector<ComparedRun> runs;
  for (const std::size_t topics : options.topics) {
    for (const Algorithm algorithm : options.algorithms) {
      for (const Weighting weighting :
           options.weightings.empty() ? std::vector{own_weighting} : options.weightings) {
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

void write_whole(const std::filesystem::path& path, std::string_view text) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace

std::vector<ComparedRun> run_comparison(const CompareOptions& options, const Cluster& cluster,
                                        Workers workers, TrainingObserver& progress, Messages& messages) {
  TrainOptions shared = options.shared;
  std::optional<RunFolder> folder;
  const std::string prepared = std::filesystem::path(shared.out) / compared_training_name;
  const std::string prepared_test = std::filesystem::path(shared.out) / compared_test_name;
  run_on_root(workers.ranks, [&] {
    folder.emplace(shared.out, true, false, messages);
    if (is_prepared(prepared)) shared.text.resumed = PreparedReader(prepared).settings().sections();
    FileGuard::release(prepared);
    for (const auto name :
         {compared_training_name, compared_test_name, comparison_json_name, comparison_page_name})
      FileGuard::reserve(folder->path() / name);
    if (!shared.test_file.empty())
      list_files(held_out(shared.read, shared.test_file), messages);  // Before anything is replaced.
  });
  // Tokenised once for all runs, and anew on resuming, so that each run's checkpoint can tell a changed
  // corpus.
  prepare_corpus(shared.read, shared.text, nullptr, prepared, workers, messages,
                 shared.test_file.empty() ? prepared_test : "");
  TextSettings text;
  run_on_root(workers.ranks, [&] { text = PreparedReader(prepared).settings(); });
  if (!shared.test_file.empty())
    prepare_corpus(held_out(shared.read, shared.test_file), {}, &text, prepared_test, workers, messages);
  shared.test_file = prepared_test;
  const Corpus test = load_held_out(held_out(shared.read, shared.test_file), {}, &text, workers, messages);

  std::vector<ComparedRun> runs = combinations(options, test.settings.weighting);
  const auto helps_choose = [&](const ComparedRun& run) {
    return options.topics.size() > 1 && run.algorithm == runs[0].algorithm &&
           run.weighting == runs[0].weighting;
  };
  std::vector<TopicVectors> topics_found;
  for (ComparedRun& run : runs) {
    messages.note(fmt::format("\nrun {} of {}: {}", &run - runs.data() + 1, runs.size(), run.name));
    const TrainOptions train = options_for(run, shared, prepared);
    run_training(train, cluster, workers, progress, messages);
    const TopicModel model = load_model(train.out, workers.ranks);
    run.evaluation =
        evaluate_model(model, test, default_scored_words, {.simd = cluster.common_simd()}, workers);
    if (helps_choose(run)) topics_found.emplace_back(model);
    run.top_topics = &run == runs.data() ? largest_topics(model, run.evaluation.topics)
                                         : most_similar(runs[0].top_topics, run.evaluation.topics);
    run_on_root(workers.ranks, [&] {
      for (const SweepReport& sweep : read_metrics(train.out)) {
        run.seconds += sweep.cost.sample_seconds + sweep.cost.merge_seconds;
        if (sweep.quality) run.curve.emplace_back(run.seconds, sweep.quality->coherence.npmi);
      }
    });
  }
  for (ComparedRun& run : runs) {
    if (!helps_choose(run)) continue;
    messages.note(fmt::format("\n{} again, with another seed", run.name));
    TrainOptions again = options_for(run, shared, prepared);
    again.out += "-again";
    again.model.seed = again.model.seed.value_or(RunSettings().seed) + 1;
    again.test_file.clear();  // A small text lacks many pairs of words, and more of them as K grows.
    const TrainingResult result = run_training(again, cluster, workers, progress, messages);
    run.good_topics = count_good_topics(load_model(again.out, workers.ranks), result.scores, topics_found);
  }
  recommend_topics(runs);
  run_on_root(workers.ranks, [&] {
    write_whole(folder->path() / comparison_json_name, json_text(comparison_json(runs)));
    write_whole(folder->path() / comparison_page_name,
                make_page(PageKind::comparison, comparison_json(runs)));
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
    entry["top_topics"] = run.top_topics;
    entries.push_back(std::move(entry));
  }
  return entries;
}

}  // namespace adlda
