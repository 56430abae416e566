#include "tagger/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace adlda {
namespace {

constexpr double impossible = -1e9;
/// The odds that an example looks like any other document. So no single one can pull the fit far.
constexpr double noise_of_labels = 0.005;
constexpr double noise_of_seeds = 0.4;
/// Keeps the weights finite where a few labels are told apart perfectly.
constexpr double ridge = 0.003;
/// That likelihood stays the same if all probabilities are halved. This much of the plain one prefers the fit
/// in which the labelled documents are sure (Elkan and Noto, 2008).
constexpr double sureness = 0.06;
/// The labels hardly show where none begins, so its logit is drawn towards that of an even score.
constexpr double none_ridge = 0.1;
constexpr double even_svm_score = -0.3;
/// Nor do they show the mixture taking in a neighbouring subject, which the SVM does not do. So beside none,
/// the SVM has at least this many times the mixture's weight.
constexpr double least_svm_ratio = 6;
constexpr int size_rounds = 8;

std::vector<double> mean_probabilities(const Calibration& calibration, std::span<const ClassScores> sample) {
  std::vector<double> means(calibration.biases.size(), 1e-9);
  for (const ClassScores& scores : sample)
    std::ranges::transform(calibration.probabilities(scores), means, means.begin(), std::plus{});
  for (double& mean : means) mean /= static_cast<double>(sample.size());
  return means;
}

/// The likelihood of case-only samples (Lancaster and Imbens, 1996): p(x | category) is p(category | x) p(x)
/// / p(category).
double fit_of(const Calibration& calibration, std::span<const ClassScores> labelled,
              std::span<const ClassScores> sample, double label_noise) {
  const std::vector<double> means = mean_probabilities(calibration, sample);
  double sum = 0;
  for (const ClassScores& scores : labelled) {
    const double own = calibration.probabilities(scores)[scores.category];
    sum += std::log(label_noise + own / means[scores.category]) + sureness * std::log(label_noise + own);
  }
  if (calibration.none_logit != impossible)
    sum -= none_ridge * std::pow(calibration.none_logit - even_svm_score * calibration.svm_weight, 2);
  return sum - ridge * (std::pow(calibration.mixture_weight, 2) + std::pow(calibration.svm_weight, 2));
}

/// The mixture's weight, the SVM's, both, and the logit of none.
constexpr std::array<std::array<double, 3>, 4> ways{{{1, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 2}}};

Calibration moved(Calibration calibration, const std::array<double, 3>& way, double step) {
  calibration.mixture_weight = std::max(0.01, calibration.mixture_weight * std::exp2(way[0] * step));
  calibration.svm_weight = std::max(0.05, calibration.svm_weight * std::exp2(way[1] * step));
  if (calibration.none_logit == impossible) return calibration;
  calibration.svm_weight = std::max(calibration.svm_weight, least_svm_ratio * calibration.mixture_weight);
  calibration.none_logit =
      std::clamp(calibration.none_logit * std::exp2(way[0] * way[1] * step) + way[2] * step, -20.0, 20.0);
  return calibration;
}

}  // namespace

std::vector<double> Calibration::probabilities(const ClassScores& scores) const {
  std::vector<double> odds = biases;
  for (std::size_t category = 0; category < odds.size(); ++category)
    odds[category] += mixture_weight * scores.of_mixture[category] + svm_weight * scores.of_svm[category];
  const double largest = std::max(std::ranges::max(odds), none_logit);
  double sum = std::exp(none_logit - largest);
  for (double& value : odds) sum += value = std::exp(static_cast<float>(std::max(value - largest, -80.0)));
  for (double& value : odds) value /= sum;
  return odds;
}

Calibration calibrate(std::span<const ClassScores> labelled, std::span<const ClassScores> sample,
                      const TrainingSet& training) {
  Calibration best{0.5, 3, training.is_exhaustive ? impossible : 0,
                   std::vector<double>(training.num_categories)};
  if (sample.empty()) return best;
  const double label_noise = training.rests_on_seeds ? noise_of_seeds : noise_of_labels;
  double best_fit = fit_of(best, labelled, sample, label_noise);
  const auto improves = [&](const Calibration& tried) {
    const double fit = fit_of(tried, labelled, sample, label_noise);
    if (!(fit > best_fit + 1e-3)) return false;
    best = tried;
    best_fit = fit;
    return true;
  };
  // A compass search, with steps that halve.
  for (double step = 1; step > 0.05; step /= 2) {
    for (bool has_moved = true; has_moved;) {
      has_moved = false;
      for (const double signed_step : {step, -step}) {
        for (const std::array<double, 3>& way : ways) has_moved |= improves(moved(best, way, signed_step));
      }
    }
  }
  // The categories' sizes, as the sample shows them (Saerens et al., 2002).
  for (int round = 0; round < size_rounds; ++round) {
    const std::vector<double> means = mean_probabilities(best, sample);
    const double mean = std::accumulate(means.begin(), means.end(), 0.0) / static_cast<double>(means.size());
    for (std::size_t category = 0; category < means.size(); ++category)
      best.biases[category] = std::log(means[category] / mean);
  }
  return best;
}

}  // namespace adlda
