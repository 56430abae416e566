#include "categories/validation.h"

#include <cmath>

namespace adlda {
namespace {

/// The ceiling of the confidence is lowered by this factor times the cross-validated error rate.
constexpr double penalty_per_miss = 0.25;
/// Unless the categories are exhaustive, the ceiling is also lowered by this much, because the labels cannot
/// reveal that documents on a neighbouring subject are mistaken for a category.
constexpr double penalty_for_other_subjects = 0.02;
/// A seed word may be used in another sense, and nothing shows how often. So when examples come from seeds,
/// the first constant is added to the logit of "none", and the second limits the confidence.
constexpr double none_logit_for_seeds = 1.2;
constexpr double ceiling_for_seeds = 0.75;
/// Few posts are in no category if the evident share of those, plus its standard error, is below the first of
/// these. At least the second share still gets none.
constexpr double max_share_of_few = 0.2;
constexpr double min_share_of_none = 0.02;
/// Made-up documents hold the SVM's scores of real posts down less than real negatives do, by about this
/// much.
constexpr double svm_score_of_drawn_background = 0.06;
/// See `calibrate_on_labels_alone`.
constexpr double share_cut_off = 0.2;
/// A precision needs so many posts that are checked to be in no category that this many would get the tag, if
/// they got it as often as any post does.
constexpr double min_expected_tags = 5;

using ScoreList = std::span<const ClassScores>;

std::vector<double> sorted_best_logits(const Calibration& calibration, ScoreList all) {
  std::vector<double> best(all.size());
  std::ranges::transform(all, best.begin(), [&](const ClassScores& scores) {
    return std::ranges::max(calibration.logits(scores));
  });
  std::ranges::sort(best);
  return best;
}

/// If the labelled posts fit their categories no better than any post does, then nearly every post has a
/// category, however hard it is to find. In general, if a labelled post fits better than one of the sample
/// with probability p (the area under the ROC curve), then a share of at least 2p - 1 has none. Returns that
/// share.
double evident_share_of_none(const Calibration& calibration, ScoreList labelled, ScoreList sample) {
  const std::vector<double> sampled = sorted_best_logits(calibration, sample);
  double twice_below = 0;  // A tie counts half.
  for (const double logit : sorted_best_logits(calibration, labelled)) {
    const auto [first, last] = std::equal_range(sampled.begin(), sampled.end(), logit);
    twice_below += static_cast<double>((first - sampled.begin()) + (last - sampled.begin()));
  }
  return twice_below / static_cast<double>(labelled.size() * sample.size()) - 1;
}

bool has_none_labels(ScoreList labelled) {
  return std::ranges::any_of(labelled, [](const ClassScores& scores) { return scores.categories.empty(); });
}

/// How the held-out examples were tagged. A label is a category's number, or the next number for none.
struct Outcomes {
  Outcomes(const Tagger& tagger, ScoreList labelled)
      : held(tagger.categories.size() + 1), tagged(held.size(), std::vector<double>(held.size())) {
    const std::size_t none = tagger.categories.size();
    for (const ClassScores& scores : labelled) {
      const std::size_t found = tagger.tag(scores).category.value_or(none);
      const bool is_right = std::ranges::count(scores.categories, found) > 0;
      const std::size_t label = is_right ? found : scores.categories.empty() ? none : scores.categories[0];
      ++held[label];
      ++tagged[label][found];
    }
  }

  double rate(std::size_t label, std::size_t found) const {
    return tagged[label][found] / std::max(held[label], 1.0);
  }

  /// The labels need not be in proportion to the corpus, so each one's examples are weighted by its `sizes`.
  double precision(std::size_t category, std::span<const double> sizes) const {
    double all = 1e-9;
    for (std::size_t label = 0; label < held.size(); ++label) all += sizes[label] * rate(label, category);
    return sizes[category] * rate(category, category) / all;
  }

  std::vector<double> held;                 // By label.
  std::vector<std::vector<double>> tagged;  // By label, and then by what was found.
};

/// Returns, for each category, the share of its labelled examples that stand in for earlier posts.
std::vector<double> shares_of_stand_ins(const TrainingSet& training) {
  std::vector<double> stand_ins(training.num_categories);
  std::vector<double> all(training.num_categories, 1e-9);
  for (const Example& example : training.labelled()) {
    for (const std::uint32_t category : example.categories) {
      ++all[category];
      stand_ins[category] += example.origin == Example::Origin::stand_in ? 1 : 0;
    }
  }
  std::ranges::transform(stand_ins, all, stand_ins.begin(), std::divides{});
  return stand_ins;
}

const Category* category_named(const Tagger* tagger, const std::string& name) {
  if (tagger == nullptr) return nullptr;
  const auto same = std::ranges::find(tagger->categories, name, &Category::name);
  return same != tagger->categories.end() ? &*same : nullptr;
}

/// `sample` is empty if nothing represents the corpus.
void record_figures(Tagger& tagger, ScoreList labelled, ScoreList sample, const TrainingSet& training,
                    const Tagger* earlier) {
  std::vector<double> tagged(tagger.categories.size());
  for (const ClassScores& scores : sample) {
    if (const auto found = tagger.tag(scores).category) ++tagged[*found];
  }
  const Outcomes outcomes(tagger, labelled);
  const std::vector<double> sizes = tagger.calibration.mean_probabilities(sample);
  const std::vector<double> earlier_shares = shares_of_stand_ins(training);
  const bool shows_confusions = !sample.empty() && !training.rests_on_seeds &&
                                std::count(outcomes.held.begin(), outcomes.held.end() - 1, 0.0) == 0;
  double right = 0;
  double all = 1;
  for (std::size_t at = 0; at < tagger.categories.size(); ++at) {
    Category& category = tagger.categories[at];
    const Category* const before = category_named(earlier, category.name);
    category.share = !sample.empty()     ? tagged[at] / static_cast<double>(sample.size())
                     : before != nullptr ? before->share
                                         : NAN;
    const bool shows_none =
        tagger.is_exhaustive || outcomes.held.back() * category.share >= min_expected_tags;
    category.precision = shows_confusions && shows_none ? outcomes.precision(at, sizes) : NAN;
    category.recall = outcomes.rate(at, at);
    if (before != nullptr) category.recall = std::lerp(category.recall, before->recall, earlier_shares[at]);
    right += category.recall * static_cast<double>(category.num_examples);
    all += static_cast<double>(category.num_examples);
  }
  tagger.ceiling =
      1 - (tagger.is_exhaustive ? 0 : penalty_for_other_subjects) - penalty_per_miss * (1 - right / all);
  if (!training.rests_on_seeds) return;
  // What the ceiling takes away is spread over exhaustive categories, and so partly comes back.
  const double returned = tagger.is_exhaustive && training.num_categories > 1
                              ? 1 / static_cast<double>(training.num_categories)
                              : 0;
  tagger.ceiling = std::min(tagger.ceiling, (ceiling_for_seeds - returned) / (1 - returned));
}

double share_of_stand_ins(const TrainingSet& training) {
  return static_cast<double>(
             std::ranges::count(training.labelled(), Example::Origin::stand_in, &Example::origin)) /
         static_cast<double>(training.num_labelled);
}

/// Moves the weights towards the earlier tagger's, by the share of the labels that only it has held out.
void blend_with_earlier(Calibration& calibration, const Calibration& earlier, const TrainingSet& training) {
  const double share = share_of_stand_ins(training);
  for (const auto weight : {&Calibration::mixture_weight, &Calibration::svm_weight, &Calibration::none_logit})
    calibration.*weight = std::lerp(calibration.*weight, earlier.*weight, share);
}

void inherit_calibration(Tagger& tagger, const Tagger& earlier, const TrainingSet& training) {
  Calibration& calibration = tagger.calibration = earlier.calibration;
  calibration.biases.assign(tagger.categories.size(), 0);
  for (std::size_t at = 0; at < tagger.categories.size(); ++at) {
    if (const Category* const before = category_named(&earlier, tagger.categories[at].name))
      calibration.biases[at] =
          earlier.calibration.biases[static_cast<std::size_t>(before - earlier.categories.data())];
  }
  // The earlier size of a category counts for less as it gets new labels, or it could never grow.
  std::ranges::transform(calibration.biases, shares_of_stand_ins(training), calibration.biases.begin(),
                         std::multiplies{});
  if (tagger.is_exhaustive) calibration.none_logit = impossible_logit;
  if (!training.is_exhaustive && !training.rests_on_seeds && !earlier.has_drawn_background)
    calibration.none_logit += svm_score_of_drawn_background * calibration.svm_weight;
}

/// With nothing but labelled posts to go by, the boundary of "none" lies where it cuts off those that fit
/// worst: as many as get the wrong category, and some more.
void calibrate_on_labels_alone(Calibration& calibration, ScoreList labelled, const TrainingSet& training) {
  calibration =
      calibrate(labelled, labelled, {.num_categories = training.num_categories, .is_exhaustive = true});
  calibration.svm_weight = std::max(calibration.svm_weight, min_svm_ratio * calibration.mixture_weight);
  if (labelled.empty()) return;
  const auto is_wrong = [&](const ClassScores& scores) {
    const std::vector<double> logits = calibration.logits(scores);
    return std::ranges::count(scores.categories, std::ranges::max_element(logits) - logits.begin()) == 0;
  };
  const auto size = static_cast<double>(labelled.size());
  const double cut_off = std::min(
      share_cut_off * size + static_cast<double>(std::ranges::count_if(labelled, is_wrong)), size * 2 / 3);
  calibration.none_logit = sorted_best_logits(calibration, labelled)[static_cast<std::size_t>(cut_off)];
}

bool resembles(const Tagger& tagger, const Tagger* earlier) {
  return earlier != nullptr && earlier->is_exhaustive == tagger.is_exhaustive &&
         earlier->has_few_in_none == tagger.has_few_in_none;
}

/// For where no real posts represent the corpus.
void calibrate_without_sample(Tagger& tagger, ScoreList labelled, const TrainingSet& training,
                              const Tagger* earlier) {
  const bool must_guess_none = !training.is_exhaustive && !has_none_labels(labelled);
  Calibration own;
  if (must_guess_none) calibrate_on_labels_alone(own, labelled, training);
  if (!resembles(tagger, earlier) && (earlier == nullptr || !tagger.is_exhaustive)) {
    tagger.calibration =
        must_guess_none ? own
                        : calibrate(labelled, labelled, {training.num_categories, training.is_exhaustive});
    return;
  }
  inherit_calibration(tagger, *earlier, training);
  if (!must_guess_none || training.rests_on_seeds) return;
  own.biases = tagger.calibration.biases;
  blend_with_earlier(own, tagger.calibration, training);
  tagger.calibration = own;
}

}  // namespace

void calibrate_and_validate(Tagger& tagger, const HeldOutScores& held, const TrainingSet& training,
                            const Tagger* earlier) {
  const bool must_guess_none = !training.is_exhaustive && !has_none_labels(held.labelled);
  // If the labels cover every kind of post, and few posts have none, the labelled ones represent the corpus.
  const bool samples_labelled = !must_guess_none && 4 * training.unlabelled().size() < training.num_labelled;
  const ScoreList sample = samples_labelled ? held.labelled : held.sample;
  // Made-up documents are too unlike real posts to calibrate on, and the new labels alone are no fair sample.
  if (tagger.has_drawn_background || (samples_labelled && share_of_stand_ins(training) > 0)) {
    calibrate_without_sample(tagger, held.labelled, training, earlier);
    return record_figures(tagger, held.labelled, {}, training, earlier);
  }
  tagger.calibration = calibrate(held.labelled, sample,
                                 {training.num_categories, training.is_exhaustive, training.rests_on_seeds});
  fit_biases(tagger.calibration, sample);
  if (must_guess_none && training.rests_on_seeds) tagger.calibration.none_logit += none_logit_for_seeds;
  if (tagger.has_few_in_none) {
    const double share = std::clamp(evident_share_of_none(tagger.calibration, held.labelled, held.sample),
                                    min_share_of_none, max_share_of_few);
    tagger.calibration.none_logit = sorted_best_logits(
        tagger.calibration, sample)[static_cast<std::size_t>(share * static_cast<double>(sample.size()))];
  }
  if (resembles(tagger, earlier)) blend_with_earlier(tagger.calibration, earlier->calibration, training);
  record_figures(tagger, held.labelled, sample, training, earlier);
}

bool shows_few_in_none(const Calibration& calibration, const HeldOutScores& held) {
  if (held.labelled.empty() || held.sample.empty() || has_none_labels(held.labelled)) return false;
  const double variance =
      (1 / static_cast<double>(held.labelled.size()) + 1 / static_cast<double>(held.sample.size())) / 3;
  return evident_share_of_none(calibration, held.labelled, held.sample) + std::sqrt(variance) <
         max_share_of_few;
}

}  // namespace adlda
