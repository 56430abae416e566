#include "categories/fitting.h"

#include <algorithm>

#include "categories/validation.h"

namespace adlda {
namespace {

constexpr std::size_t num_folds = 5;
constexpr int em_steps = 5;
/// A fold serves only to weigh the two classifiers, for which EM has settled enough after this many.
constexpr int em_steps_of_fold = 3;
/// At most this many unlabelled examples represent the corpus in calibration.
constexpr std::size_t max_calibration_sample = 2400;
/// At most this many other unlabelled examples serve the SVM as examples of "none" (no category).
constexpr std::size_t max_negatives = 3000;
constexpr std::size_t max_calibration_labels = 5000;
/// However many labels there are in all, this many of each category are held out.
constexpr std::size_t min_held_of_category = 20;
constexpr std::size_t never_held = SIZE_MAX;

/// Returns the fold of each labelled example. The folds are stratified: each category's examples are assigned
/// to them in turn, until it has its share of `max_calibration_labels`.
std::vector<std::size_t> folds_of(const TrainingSet& training) {
  const auto label_of = [&](const Example& example) {
    return example.categories.empty() ? training.num_categories : example.categories[0];
  };
  std::vector<std::size_t> sizes(training.num_categories + 1);
  for (const Example& example : training.labelled()) ++sizes[label_of(example)];
  std::vector<std::size_t> held(sizes.size());
  std::vector<std::size_t> folds;
  for (const Example& example : training.labelled()) {
    const std::size_t label = label_of(example);
    const bool is_held = !example.context().empty() && example.origin != Example::Origin::stand_in &&
                         held[label] < std::max(min_held_of_category, sizes[label] * max_calibration_labels /
                                                                          training.num_labelled);
    folds.push_back(is_held ? (label + held[label]++) % num_folds : never_held);
  }
  return folds;
}

/// Fits the classifiers of `tagger`, and those of each fold. Returns nothing if `stop` is set meanwhile.
std::optional<HeldOutScores> cross_validate(Tagger& tagger, const TrainingSet& training, ThreadPool& threads,
                                            const std::atomic<bool>* stop) {
  const std::vector<std::size_t> folds = folds_of(training);
  const std::span unlabelled = training.unlabelled();
  const std::size_t num_sampled =
      std::min(max_calibration_sample, unlabelled.size() / (training.is_exhaustive ? 1 : 2));
  const std::size_t num_negatives =
      training.is_exhaustive ? 0 : std::min(max_negatives, unlabelled.size() - num_sampled);
  std::vector<HeldOutScores> results(num_folds);
  // One extra round holds nothing out, and fits the classifiers that are kept. It is the longest, and so
  // first.
  threads.for_each(num_folds + 1, [&](std::size_t round, std::size_t) {
    if (stop != nullptr && *stop) return;
    const std::size_t fold = num_folds - round;
    // Include the labelled examples outside this fold. Of the unlabelled ones, the SVM's negatives are those
    // among the last `num_negatives` that contain no seed.
    const auto is_included = [&](std::size_t at) {
      return at < folds.size() ? folds[at] != fold
                               : at + num_negatives >= training.examples.size() &&
                                     training.examples[at].num_seed_features == 0;
    };
    std::vector<std::vector<float>> sampled(fold == num_folds ? 0 : num_sampled);
    GuidedMixture mixture =
        fit_mixture(training, is_included, fold == num_folds ? em_steps : em_steps_of_fold, sampled);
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
                                          svm.scores(held.context(), training.idf), held.categories});
    }
    for (std::size_t at = fold; at < num_sampled; at += num_folds)
      results[fold].sample.push_back(
          {std::move(sampled[at]), svm.scores(unlabelled[at].features, training.idf)});
  });
  if (stop != nullptr && *stop) return std::nullopt;

  HeldOutScores all;
  for (HeldOutScores& fold : results) {
    std::ranges::move(fold.labelled, std::back_inserter(all.labelled));
    std::ranges::move(fold.sample, std::back_inserter(all.sample));
  }
  return all;
}

}  // namespace

void fit_classifiers(Tagger& tagger, TrainingSet& training, const Tagger* earlier, ThreadPool& threads,
                     const std::atomic<bool>* stop) {
  const bool may_have_few_in_none = !training.is_exhaustive && !training.rests_on_seeds;
  if (may_have_few_in_none && tagger.has_drawn_background && earlier != nullptr && earlier->has_few_in_none &&
      std::ranges::none_of(training.labelled(),
                           [](const Example& example) { return example.categories.empty(); }))
    training.is_exhaustive = tagger.has_few_in_none = true;
  std::optional<HeldOutScores> held = cross_validate(tagger, training, threads, stop);
  if (held) calibrate_and_validate(tagger, *held, training, earlier);
  if (!held || !may_have_few_in_none || tagger.has_drawn_background ||
      !shows_few_in_none(tagger.calibration, *held))
    return;
  // Taking the unlabelled posts for examples of "none" has then done only harm.
  training.is_exhaustive = tagger.has_few_in_none = true;
  held = cross_validate(tagger, training, threads, stop);
  if (held) calibrate_and_validate(tagger, *held, training, earlier);
}

std::uint64_t fitting_memory(const FittingSize& size, std::size_t num_threads) {
  const std::size_t components = size.num_categories + max_free_components + 1;
  // The mixture has two tables, and scores every unlabelled example. The SVM comes after it, with a table and
  // the examples' dual variables.
  const std::uint64_t of_one_fit = 2 * size.num_features + max_calibration_sample +
                                   std::max(size.num_unlabelled, size.num_labelled + max_negatives);
  const std::uint64_t num_scored =
      max_calibration_sample +
      std::min(size.num_labelled, max_calibration_labels + min_held_of_category * size.num_categories);
  return sizeof(float) * components *
         (std::min(num_threads, num_folds + 1) * of_one_fit + 2 * (size.num_features + num_scored));
}

}  // namespace adlda
