#include "categories/fitting.h"

#include <algorithm>
#include <numeric>

namespace adlda {
namespace {

constexpr std::size_t num_folds = 5;
/// At most this many unlabelled examples represent the corpus in calibration.
constexpr std::size_t max_calibration_sample = 2400;
/// At most this many other unlabelled examples serve the SVM as examples of "none" (no category).
constexpr std::size_t max_negatives = 3000;
constexpr std::size_t max_calibration_labels = 5000;
/// The ceiling of the confidence is lowered by this factor times the cross-validated error rate.
constexpr double penalty_per_miss = 0.25;
/// Unless the categories are exhaustive, the ceiling is also lowered by this much, because the labels cannot
/// reveal that documents on a neighbouring subject are mistaken for a category.
constexpr double penalty_for_other_subjects = 0.02;
/// A seed word may be used in another sense, and nothing shows how often. So when examples come from seeds,
/// the first constant is added to the logit of "none", and the second limits `Tagger::ceiling`.
constexpr double none_logit_for_seeds = 1.2;
constexpr double ceiling_for_seeds = 0.75;

struct Fold {
  std::vector<ClassScores> labelled;
  std::vector<ClassScores> sample;
};

/// Returns the fold of each labelled example. The folds are stratified: each category's examples are assigned
/// to them in turn. An example that consists only of seeds gets SIZE_MAX, so it is never held out.
std::vector<std::size_t> folds_of(const TrainingSet& training) {
  std::vector<std::size_t> next(training.num_categories);
  std::iota(next.begin(), next.end(), 0);
  std::vector<std::size_t> folds;
  for (const Example& example : training.labelled())
    folds.push_back(example.context().empty() ? SIZE_MAX : next[example.category]++ % num_folds);
  return folds;
}

/// Sets each category's precision, recall and share, and the ceiling of the confidence, from held-out scores.
void record_validation_scores(Tagger& tagger, std::span<const ClassScores> labelled,
                              std::span<const ClassScores> sample) {
  struct Outcomes {
    double held = 0;      // Held-out examples that belong to the category.
    double tagged = 0;    // Held-out examples that were tagged with it.
    double right = 0;     // Held-out examples that were correctly tagged with it.
    double sampled = 0;   // Documents of the sample that were tagged with it.
    double not_none = 0;  // The sum of those documents' probabilities of having any category.
  };
  std::vector<Outcomes> tallies(tagger.categories.size());
  double right = 0;
  for (const ClassScores& scores : labelled) {
    ++tallies[scores.category].held;
    const std::optional<std::size_t> found = tagger.tag(scores).category;
    if (found) ++tallies[*found].tagged;
    if (found == scores.category) {
      ++tallies[scores.category].right;
      ++right;
    }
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
    // The labels reveal only confusions between categories. How often a tagged document really has no
    // category is estimated from the probabilities on the sample.
    category.precision =
        tally.right / std::max(tally.tagged, 1.0) * (tally.sampled > 0 ? tally.not_none / tally.sampled : 1);
    category.share = tally.sampled / std::max(static_cast<double>(sample.size()), 1.0);
  }
  tagger.ceiling = 1 - (tagger.is_exhaustive ? 0 : penalty_for_other_subjects) -
                   penalty_per_miss * (1 - right / (static_cast<double>(labelled.size()) + 1));
}

}  // namespace

void fit_classifiers(Tagger& tagger, const TrainingSet& training, ThreadPool& threads,
                     const std::atomic<bool>* stop) {
  const std::vector<std::size_t> folds = folds_of(training);
  const std::span unlabelled = training.unlabelled();
  const std::size_t num_sampled =
      std::min(max_calibration_sample, unlabelled.size() / (training.is_exhaustive ? 1 : 2));
  const std::size_t num_negatives =
      training.is_exhaustive ? 0 : std::min(max_negatives, unlabelled.size() - num_sampled);
  std::vector<Fold> results(num_folds);
  // One extra round after the folds holds nothing out, and fits the classifiers that are kept.
  threads.for_each(num_folds + 1, [&](std::size_t fold, std::size_t) {
    if (stop != nullptr && *stop) return;
    // Include the labelled examples outside this fold. Of the unlabelled ones, the SVM's negatives are those
    // among the last `num_negatives` that contain no seed.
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
  const std::span calibration_labels =
      std::span(all.labelled).first(std::min(all.labelled.size(), max_calibration_labels));
  // If the categories are exhaustive and few documents are unlabelled, the labelled ones represent the
  // corpus.
  const std::span sample = training.is_exhaustive && 4 * unlabelled.size() < training.num_labelled
                               ? calibration_labels
                               : std::span(all.sample);
  tagger.calibration = calibrate(calibration_labels, sample, training);
  if (training.rests_on_seeds && !training.is_exhaustive)
    tagger.calibration.none_logit += none_logit_for_seeds;
  record_validation_scores(tagger, all.labelled, sample);
  if (training.rests_on_seeds) tagger.ceiling = std::min(tagger.ceiling, ceiling_for_seeds);
}

}  // namespace adlda
