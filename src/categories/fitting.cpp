#include "categories/fitting.h"

#include <algorithm>
#include <numeric>

namespace adlda {
namespace {

constexpr std::size_t num_folds = 5;
/// So many unlabelled examples stand for the corpus in calibration, and so many others for "none" in the SVM.
constexpr std::size_t most_sampled = 2400;
constexpr std::size_t most_negatives = 3000;
constexpr std::size_t most_calibrated = 5000;
/// The share of the labels that cross-validation misses, times this, is taken off any confidence.
constexpr double doubt_per_miss = 0.25;
/// No label shows a neighbouring subject being taken for a category.
constexpr double doubt_of_others = 0.02;
/// A seed may be used in another sense, and nothing shows how often. So none gains this much in its logit,
/// and no tag is sure.
constexpr double caution_for_seeds = 1.2;
constexpr double ceiling_for_seeds = 0.75;

struct Fold {
  std::vector<ClassScores> labelled;
  std::vector<ClassScores> sample;
};

/// Each category's examples go to the folds in turn. One that is nothing but seeds goes to none.
std::vector<std::size_t> folds_of(const TrainingSet& training) {
  std::vector<std::size_t> next(training.num_categories);
  std::iota(next.begin(), next.end(), 0);
  std::vector<std::size_t> folds;
  for (const Example& example : training.labelled())
    folds.push_back(example.context().empty() ? SIZE_MAX : next[example.category]++ % num_folds);
  return folds;
}

void measure(Tagger& tagger, std::span<const ClassScores> labelled, std::span<const ClassScores> sample) {
  struct Outcomes {
    double held = 0, tagged = 0, right = 0, sampled = 0, not_none = 0;  // NOLINT(*-isolate-declaration)
  };
  std::vector<Outcomes> tallies(tagger.categories.size());
  double right = 0;
  for (const ClassScores& scores : labelled) {
    ++tallies[scores.category].held;
    const std::optional<std::size_t> found = tagger.tag(scores).category;
    if (found) ++tallies[*found].tagged;
    if (found == scores.category) ++tallies[scores.category].right, ++right;
  }
  for (const ClassScores& scores : sample) {
    const Tag tag = tagger.tag(scores);
    if (!tag.category) continue;
    ++tallies[*tag.category].sampled;
    tallies[*tag.category].not_none +=
        std::accumulate(tag.probabilities.begin(), tag.probabilities.end(), 0.0);
  }
  for (std::size_t at = 0; at < tallies.size(); ++at) {
    const Outcomes& tally = tallies[at];
    Category& category = tagger.categories[at];
    category.recall = tally.right / std::max(tally.held, 1.0);
    // The labels show only the confusions among categories. Those with none are estimated on the sample.
    category.precision =
        tally.right / std::max(tally.tagged, 1.0) * (tally.sampled > 0 ? tally.not_none / tally.sampled : 1);
    category.share = tally.sampled / std::max(static_cast<double>(sample.size()), 1.0);
  }
  tagger.ceiling = 1 - (tagger.is_exhaustive ? 0 : doubt_of_others) -
                   doubt_per_miss * (1 - right / (static_cast<double>(labelled.size()) + 1));
}

}  // namespace

void fit_classifiers(Tagger& tagger, const TrainingSet& training, ThreadPool& threads,
                     const std::atomic<bool>* stop) {
  const std::vector<std::size_t> folds = folds_of(training);
  const std::span unlabelled = training.unlabelled();
  const std::size_t num_sampled =
      std::min(most_sampled, unlabelled.size() / (training.is_exhaustive ? 1 : 2));
  const std::size_t num_negatives =
      training.is_exhaustive ? 0 : std::min(most_negatives, unlabelled.size() - num_sampled);
  std::vector<Fold> results(num_folds);
  // The last round holds nothing out, and gives the classifiers that are kept.
  threads.for_each(num_folds + 1, [&](std::size_t fold, std::size_t) {
    if (stop != nullptr && *stop) return;
    const auto is_included = [&](std::size_t at) {
      return at < folds.size() ? folds[at] != fold
                               : at + num_negatives >= training.examples.size() &&
                                     training.examples[at].num_seed_features == 0;
    };
    std::vector<std::vector<float>> sampled(num_sampled);
    GuidedMixture mixture = fit_mixture(training, is_included, sampled);
    LinearSvm svm = fit_svm(training, is_included);
    if (fold == num_folds) {
      tagger.mixture = std::move(mixture);
      tagger.svm = std::move(svm);
      return;
    }
    for (std::size_t at = 0; at < folds.size(); ++at) {
      const Example& held = training.examples[at];
      if (folds[at] == fold)
        results[fold].labelled.push_back({mixture.scores(held.context(), training.num_categories),
                                          svm.scores(held.context(), training.idf), held.category});
    }
    for (std::size_t at = fold; at < num_sampled; at += num_folds)
      results[fold].sample.push_back(
          {std::move(sampled[at]), svm.scores(unlabelled[at].features, training.idf)});
  });
  if (stop != nullptr && *stop) return;

  Fold all;
  for (Fold& fold : results) {
    std::ranges::move(fold.labelled, std::back_inserter(all.labelled));
    std::ranges::move(fold.sample, std::back_inserter(all.sample));
  }
  const std::span some = std::span(all.labelled).first(std::min(all.labelled.size(), most_calibrated));
  // Where few rows lack a label, the labelled ones are the corpus.
  const std::span sample =
      training.is_exhaustive && 4 * unlabelled.size() < training.num_labelled ? some : std::span(all.sample);
  tagger.calibration = calibrate(some, sample, training);
  if (training.rests_on_seeds && !training.is_exhaustive) tagger.calibration.none_logit += caution_for_seeds;
  measure(tagger, all.labelled, sample);
  if (training.rests_on_seeds) tagger.ceiling = std::min(tagger.ceiling, ceiling_for_seeds);
}

}  // namespace adlda
