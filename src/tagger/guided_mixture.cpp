#include "tagger/guided_mixture.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace adlda {
namespace {

// All these constants were chosen empirically, on news titles, questions and posts.
constexpr int em_steps = 5;
constexpr float unlabelled_weight = 0.7F;
/// A component's counts are smoothed by two priors. The first has `smoothing` times the total count of an
/// average component, spread over the features as in the corpus. The second adds `flat_prior` to each
/// feature.
constexpr float smoothing = 0.3F;
constexpr float flat_prior = 0.02F;
/// This pseudo-count smooths p(component | feature) towards p(component).
constexpr float component_pseudo_count = 1.5F;
/// Before the softmax of the E-step, scores are scaled so that the best component exceeds the mean of all
/// components by this margin, on average over the documents.
constexpr float target_margin = 9;
constexpr int balancing_rounds = 3;
/// Components need not be equal in size, least of all the free ones. Balancing therefore corrects only by the
/// ratio of sizes raised to one of these powers: the first if the categories are exhaustive, and the second
/// otherwise.
constexpr float balancing_exponent = 0.7F;
constexpr float loose_balancing_exponent = 0.3F;
constexpr std::size_t max_free_components = 9;
/// A category claims a topic if the topic is this many times as frequent among the category's examples as in
/// the corpus. The threshold is lowered for a topic that is too large to reach it easily.
constexpr double claiming_lift = 3;
/// The E-step drops responsibilities below this.
constexpr float min_responsibility = 0.05F;

/// A component's responsibility for an example, multiplied by the example's weight.
struct Responsibility {
  std::uint32_t component;
  float weight;
};
using Responsibilities = std::vector<Responsibility>;

/// A document's features are far from independent, so its scores are scaled to grow only as the square root
/// of the features' total weight.
float length_factor(float weight) { return 1 / std::sqrt(weight + 1); }

class MixtureFitter {
 public:
  MixtureFitter(const TrainingSet& training, const std::function<bool(std::size_t)>& is_included)
      : training_(training),
        responsibilities_(training.examples.size()),
        corpus_frequencies_(training.idf.size()) {
    double all = 1;
    for (const Example& example : training.examples) {
      for (const auto [feature, value] : example.features) ++corpus_frequencies_[to_index(feature)];
      all += static_cast<double>(example.features.size());
    }
    mean_length_ = static_cast<float>(all / static_cast<double>(training.examples.size()));
    for (float& share : corpus_frequencies_) share = static_cast<float>((share + 0.1) / all);
    for (std::size_t at = 0; at < training.num_labelled; ++at) {
      if (is_included(at))
        responsibilities_[at] = {{training.examples[at].category, weight_of(training.examples[at])}};
    }
    if (!training.is_exhaustive) start_from_topics();
  }

  GuidedMixture run(std::span<std::vector<float>> unlabelled_scores) {
    maximize();
    for (int step = 0; step < em_steps && !training_.unlabelled().empty(); ++step) {
      expect();
      maximize();
    }
    for (std::size_t at = 0; at < unlabelled_scores.size(); ++at)
      unlabelled_scores[at] = leave_one_out_scores(training_.num_labelled + at);
    return std::move(mixture_);
  }

 private:
  /// Returns an example's weight. A long document says hardly more about its category than an average one, so
  /// it is weighted down.
  float weight_of(const Example& example) const {
    return std::min(1.0F, std::sqrt(mean_length_ / static_cast<float>(example.features.size() + 1)));
  }

  /// Initializes each unlabelled example's component from its largest topic. If a category claims that topic,
  /// the example starts in that category. The unclaimed topics are assigned to the free components in turn.
  void start_from_topics() {
    const std::size_t num_categories = training_.num_categories;
    std::vector<double> sizes(training_.num_topics);
    for (const Example& example : training_.unlabelled()) ++sizes[example.topic];
    std::vector<std::vector<double>> used(num_categories, std::vector<double>(training_.num_topics));
    for (std::size_t at = 0; at < training_.num_labelled; ++at) {
      if (!responsibilities_[at].empty())
        ++used[training_.examples[at].category][training_.examples[at].topic];
    }
    std::vector<Responsibilities> starts(training_.num_topics);
    std::size_t num_free = 0;
    for (std::size_t topic = 0; topic < sizes.size(); ++topic) {
      const double share = (sizes[topic] + 1) / static_cast<double>(training_.unlabelled().size() + 1);
      const auto lift = [&](const std::vector<double>& of_category) {
        return (of_category[topic] - 0.5) / std::accumulate(of_category.begin(), of_category.end(), 1.0) /
               share;
      };
      const auto owner = std::ranges::max_element(used, {}, lift);
      const bool is_claimed = lift(*owner) >= std::min(claiming_lift, (1 + 1 / share) / 2) &&
                              share <= training_.max_shares[static_cast<std::size_t>(owner - used.begin())];
      if (sizes[topic] > 0)
        starts[topic] = {
            {static_cast<std::uint32_t>(is_claimed ? owner - used.begin()
                                                   : num_categories + num_free++ % max_free_components),
             1}};
    }
    num_components_ += std::min(num_free, max_free_components);
    for (std::size_t at = training_.num_labelled; at < responsibilities_.size(); ++at) {
      responsibilities_[at] = starts[training_.examples[at].topic];
      for (Responsibility& responsibility : responsibilities_[at])
        responsibility.weight *= unlabelled_weight * weight_of(training_.examples[at]);
    }
  }

  float gain(FeatureId feature, float count, std::size_t component) const {
    const float prior = prior_mass_ * corpus_frequencies_[to_index(feature)] + flat_prior;
    return mixture_.weights[to_index(feature)] *
           std::log((std::max(count, 0.0F) + prior) /
                    (totals_[component] * corpus_frequencies_[to_index(feature)]));
  }

  void maximize() {
    counts_ = WeightTable(corpus_frequencies_.size(), num_components_);
    totals_.assign(num_components_, 0);
    for (std::size_t at = 0; at < responsibilities_.size(); ++at) {
      for (const auto [component, weight] : responsibilities_[at]) {
        for (const auto [feature, value] : training_.examples[at].features)
          counts_[feature][component] += weight;
        totals_[component] += weight * static_cast<float>(training_.examples[at].features.size());
      }
    }
    compute_feature_weights();
    prior_mass_ = smoothing * std::accumulate(totals_.begin(), totals_.end(), 0.0F) /
                  static_cast<float>(num_components_);
    for (float& total : totals_)
      total += prior_mass_ + flat_prior * static_cast<float>(corpus_frequencies_.size());
    mixture_.gains = WeightTable(corpus_frequencies_.size(), num_components_);
    std::vector<float> log_totals(num_components_);
    std::ranges::transform(totals_, log_totals.begin(), [](float total) { return std::log(total); });
    for (std::size_t index = 0; index < corpus_frequencies_.size(); ++index) {
      const FeatureId feature = feature_at(index);
      const float unseen = gain(feature, 0, 0);
      for (std::size_t component = 0; component < num_components_; ++component) {
        const float count = counts_[feature][component];
        mixture_.gains[feature][component] = count > 0 ? gain(feature, count, component)
                                                       : unseen + mixture_.weights[to_index(feature)] *
                                                                      (log_totals[0] - log_totals[component]);
      }
    }
  }

  /// Weights each feature by KL(p(component | feature) || p(component)), as the mixture topic model weights
  /// its words. The weights are scaled to a mean of 1 over the features' occurrences in the corpus.
  void compute_feature_weights() {
    const float all = std::accumulate(totals_.begin(), totals_.end(), 1e-9F);
    mixture_.weights.assign(corpus_frequencies_.size(), 0);
    double mean = 1e-9;
    for (std::size_t index = 0; index < corpus_frequencies_.size(); ++index) {
      const FeatureId feature = feature_at(index);
      const std::span row = counts_[feature];
      const float count = std::accumulate(row.begin(), row.end(), component_pseudo_count);
      float divergence = 0;
      float unseen = 1;
      for (std::size_t component = 0; component < num_components_; ++component) {
        if (row[component] == 0) continue;
        const float share = totals_[component] / all;
        const float given = (row[component] + component_pseudo_count * share) / count;
        divergence += given * std::log(given / share);
        unseen -= share;
      }
      mixture_.weights[to_index(feature)] =
          std::max(0.0F, divergence + unseen * component_pseudo_count / count *
                                          std::log(component_pseudo_count / count));
      mean += mixture_.weights[to_index(feature)] * corpus_frequencies_[to_index(feature)];
    }
    for (float& weight : mixture_.weights) weight /= static_cast<float>(mean);
  }

  /// Scores an example with its own contribution subtracted from the feature counts. Otherwise it would
  /// always stay in the component that it is already in.
  std::vector<float> leave_one_out_scores(std::size_t at) const {
    std::vector<float> scores(num_components_);
    float length = 0;
    for (const auto [feature, value] : training_.examples[at].features) {
      mixture_.gains.add_to(scores, feature, 1);
      length += mixture_.weights[to_index(feature)];
      for (const auto [component, weight] : responsibilities_[at])
        scores[component] += gain(feature, counts_[feature][component] - weight, component) -
                             mixture_.gains[feature][component];
    }
    for (float& score : scores) score *= length_factor(length);
    return scores;
  }

  void expect() {
    std::vector<std::vector<float>> all;
    double margin = 1e-9;
    for (std::size_t at = training_.num_labelled; at < responsibilities_.size(); ++at) {
      std::vector<float>& scores = all.emplace_back(leave_one_out_scores(at));
      margin += std::ranges::max(scores) -
                std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(num_components_);
    }
    const auto inverse_temperature =
        static_cast<float>(target_margin * static_cast<double>(all.size()) / margin);
    for (std::vector<float>& scores : all) {
      const float best = std::ranges::max(scores);
      for (float& score : scores) score = std::exp(std::max(-60.0F, inverse_temperature * (score - best)));
    }
    // A component that grows becomes less specific, and so attracts still more documents. A few rounds of
    // Sinkhorn scaling counteract this by balancing the sizes of the components.
    std::vector<float> factors(num_components_, 1);
    for (int round = 0; round < balancing_rounds; ++round) {
      std::vector<float> sizes(num_components_, 1);
      for (const std::vector<float>& odds : all) {
        const float scale = 1 / std::inner_product(odds.begin(), odds.end(), factors.begin(), 0.0F);
        for (std::size_t component = 0; component < num_components_; ++component)
          sizes[component] += odds[component] * factors[component] * scale;
      }
      for (std::size_t component = 0; component < num_components_; ++component)
        factors[component] *=
            std::pow(sizes[0] / sizes[component],
                     training_.is_exhaustive ? balancing_exponent : loose_balancing_exponent);
      for (std::size_t component = 0; component < training_.num_categories; ++component)
        factors[component] *= std::min(
            1.0F, training_.max_shares[component] * static_cast<float>(all.size()) / sizes[component]);
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
      const std::size_t at = training_.num_labelled + index;
      const float sum = std::inner_product(all[index].begin(), all[index].end(), factors.begin(), 0.0F);
      responsibilities_[at].clear();
      for (std::uint32_t component = 0; component < num_components_; ++component) {
        const float share = all[index][component] * factors[component] / sum;
        if (share >= min_responsibility)
          responsibilities_[at].push_back(
              {component, share * unlabelled_weight * weight_of(training_.examples[at])});
      }
    }
  }

  const TrainingSet& training_;
  std::vector<Responsibilities> responsibilities_;  // Indexed by example.
  std::vector<float> corpus_frequencies_;           // The smoothed p(feature) in all examples.
  float mean_length_ = 0;
  std::size_t num_components_ = training_.num_categories;
  WeightTable counts_;
  std::vector<float> totals_;
  float prior_mass_ = 0;
  GuidedMixture mixture_;
};

/// Returns only the categories' scores, each minus the score of the best free component if there is one.
std::vector<float> relative_to_free_components(std::vector<float> scores, std::size_t num_categories) {
  const float rival =
      scores.size() > num_categories ? std::ranges::max(std::span(scores).subspan(num_categories)) : 0;
  scores.resize(num_categories);
  for (float& score : scores) score -= rival;
  return scores;
}

}  // namespace

std::vector<float> GuidedMixture::scores(std::span<const Feature> features,
                                         std::size_t num_categories) const {
  std::vector<float> sums(gains.width);
  float length = 0;
  for (const auto [feature, value] : features) {
    gains.add_to(sums, feature, 1);
    length += weights[to_index(feature)];
  }
  for (float& sum : sums) sum *= length_factor(length);
  return relative_to_free_components(std::move(sums), num_categories);
}

GuidedMixture fit_mixture(const TrainingSet& training, const std::function<bool(std::size_t)>& is_included,
                          std::span<std::vector<float>> unlabelled_scores) {
  GuidedMixture mixture = MixtureFitter(training, is_included).run(unlabelled_scores);
  for (std::vector<float>& scores : unlabelled_scores)
    scores = relative_to_free_components(std::move(scores), training.num_categories);
  return mixture;
}

}  // namespace adlda
