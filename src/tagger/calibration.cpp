#include "tagger/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace adlda {
namespace {

/// Label noise: the odds that an example is really a random document of the corpus, for labels and for
/// examples that were found by seeds. Allowing for it keeps any single example from pulling the fit far.
constexpr double noise_of_labels = 0.005;
constexpr double noise_of_seeds = 0.4;
/// This L2 penalty keeps the weights finite when a few labelled examples are perfectly separable.
constexpr double ridge = 0.003;
/// The case-only likelihood (see `penalized_log_likelihood`) does not change if all probabilities are halved.
/// The ordinary log-likelihood is therefore added with this weight, to prefer the fit that gives the labelled
/// documents high probabilities (Elkan and Noto, 2008).
constexpr double plain_likelihood_weight = 0.06;
/// The labels say little about the boundary between the categories and "none". An L2 penalty of this strength
/// therefore pulls the logit of "none" towards that of a category whose mixture score is 0 and whose SVM
/// score is `borderline_svm_score`.
constexpr double none_ridge = 0.1;
constexpr double borderline_svm_score = -0.3;
constexpr int class_prior_rounds = 8;

double remainder_of(std::span<const double> probabilities) {
  return std::max(0.0, 1 - std::accumulate(probabilities.begin(), probabilities.end(), 0.0));
}

/// Returns the objective that calibration maximizes. Its main term is the log-likelihood of a case-only
/// sample (Lancaster and Imbens, 1996), in which
///   p(x | category) = p(category | x) p(x) / p(category)
/// and p(category) is estimated as the mean probability over `sample`.
double penalized_log_likelihood(const Calibration& calibration, std::span<const ClassScores> labelled,
                                std::span<const ClassScores> sample, double label_noise) {
  const std::vector<double> means = calibration.mean_probabilities(sample);
  const auto term = [&](double own, double mean) {
    return std::log(label_noise + own / mean) + plain_likelihood_weight * std::log(label_noise + own);
  };
  double sum = 0;
  for (const ClassScores& scores : labelled) {
    const std::vector<double> probabilities = calibration.probabilities(scores);
    for (const std::uint32_t category : scores.categories)
      sum += term(probabilities[category], means[category]) / static_cast<double>(scores.categories.size());
    if (scores.categories.empty()) sum += term(remainder_of(probabilities), means.back());
  }
  if (calibration.none_logit != impossible_logit)
    sum -= none_ridge * std::pow(calibration.none_logit - borderline_svm_score * calibration.svm_weight, 2);
  return sum - ridge * (std::pow(calibration.mixture_weight, 2) + std::pow(calibration.svm_weight, 2));
}

/// A direction of the compass search. The two weights move on a log2 scale, and the logit of "none" on a
/// linear one. When both weights move together, that logit is scaled with them.
struct SearchDirection {
  double mixture = 0;
  double svm = 0;
  double none = 0;
};
constexpr std::array<SearchDirection, 4> search_directions{
    {{.mixture = 1}, {.svm = 1}, {.mixture = 1, .svm = 1}, {.none = 2}}};

Calibration take_step(Calibration calibration, const SearchDirection& direction, double step) {
  calibration.mixture_weight =
      std::max(0.01, calibration.mixture_weight * std::exp2(direction.mixture * step));
  calibration.svm_weight = std::max(0.05, calibration.svm_weight * std::exp2(direction.svm * step));
  if (calibration.none_logit == impossible_logit) return calibration;
  calibration.svm_weight = std::max(calibration.svm_weight, min_svm_ratio * calibration.mixture_weight);
  calibration.none_logit = std::clamp(
      calibration.none_logit * std::exp2(direction.mixture * direction.svm * step) + direction.none * step,
      -20.0, 20.0);
  return calibration;
}

}  // namespace

std::vector<double> Calibration::logits(const ClassScores& scores) const {
  std::vector<double> sums = biases;
  for (std::size_t category = 0; category < sums.size(); ++category)
    sums[category] += mixture_weight * scores.of_mixture[category] + svm_weight * scores.of_svm[category];
  return sums;
}

std::vector<double> Calibration::probabilities(const ClassScores& scores) const {
  std::vector<double> odds = logits(scores);
  const double largest = std::max(std::ranges::max(odds), none_logit);
  double sum = std::exp(none_logit - largest);
  for (double& value : odds) sum += value = std::exp(static_cast<float>(std::max(value - largest, -80.0)));
  for (double& value : odds) value /= sum;
  return odds;
}

std::vector<double> Calibration::mean_probabilities(std::span<const ClassScores> sample) const {
  std::vector<double> means(biases.size(), 1e-9);
  for (const ClassScores& scores : sample)
    std::ranges::transform(probabilities(scores), means, means.begin(), std::plus{});
  for (double& mean : means) mean /= std::max(1.0, static_cast<double>(sample.size()));
  means.push_back(1e-9 + remainder_of(means));
  return means;
}

Calibration calibrate(std::span<const ClassScores> labelled, std::span<const ClassScores> sample,
                      const CalibrationTask& task) {
  Calibration best{.mixture_weight = 0.5,
                   .svm_weight = 3,
                   .none_logit = task.is_exhaustive ? impossible_logit : 0,
                   .biases = std::vector<double>(task.num_categories)};
  if (labelled.empty() || sample.empty()) return best;
  const double label_noise = task.rests_on_seeds ? noise_of_seeds : noise_of_labels;
  double best_objective = penalized_log_likelihood(best, labelled, sample, label_noise);
  const auto improves = [&](const Calibration& tried) {
    const double objective = penalized_log_likelihood(tried, labelled, sample, label_noise);
    if (!(objective > best_objective + 1e-3)) return false;
    best = tried;
    best_objective = objective;
    return true;
  };
  // Compass search: try each direction both ways until none improves the objective, then halve the step.
  for (double step = 1; step > 0.05; step /= 2) {
    for (bool has_moved = true; has_moved;) {
      has_moved = false;
      for (const double signed_step : {step, -step}) {
        for (const SearchDirection& direction : search_directions)
          has_moved |= improves(take_step(best, direction, signed_step));
      }
    }
  }
  return best;
}

void fit_biases(Calibration& calibration, std::span<const ClassScores> sample) {
  std::vector<double>& biases = calibration.biases;
  for (int round = 0; round < class_prior_rounds; ++round) {
    const std::vector<double> means = calibration.mean_probabilities(sample);
    const double mean =
        std::accumulate(means.begin(), means.end() - 1, 0.0) / static_cast<double>(biases.size());
    for (std::size_t category = 0; category < biases.size(); ++category)
      biases[category] = std::log(means[category] / mean);
  }
}

}  // namespace adlda
