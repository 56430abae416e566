#include "tagger/guided_mixture.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace adlda {
namespace {

// All these constants were chosen empirically, on news titles, questions and posts.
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

/// The natural logarithm of a positive number, to about five digits. Most of the fitting's time goes to
/// logarithms, and the compiler can vectorize this one, though not in std::ranges::transform of two ranges.
float quick_log(float number) {
  constexpr std::int32_t root_of_half = 0x3F3504F3;  // Its bits.
  const std::int32_t exponent = (std::bit_cast<std::int32_t>(number) - root_of_half) >> 23;
  const auto mantissa = std::bit_cast<float>(std::bit_cast<std::int32_t>(number) - (exponent << 23));
  const float ratio =
      (mantissa - 1) / (mantissa + 1);  // The logarithm is twice its inverse hyperbolic tangent.
  const float square = ratio * ratio;
  return static_cast<float>(exponent) * std::numbers::ln2_v<float> +
         ratio * (2 + square * (2.0F / 3 + square * 0.4F));
}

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
      if (is_included(at)) start_from_labels(at);
    }
    if (!training.is_exhaustive) start_from_topics();
  }

  GuidedMixture run(int em_steps, std::span<std::vector<float>> unlabelled_scores) {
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

  /// The examples that are in no category have the first free component to themselves at the start.
  void start_from_labels(std::size_t at) {
    const Example& example = training_.examples[at];
    for (const std::uint32_t category : example.categories)
      responsibilities_[at].push_back(
          {category, weight_of(example) / static_cast<float>(example.categories.size())});
    if (!example.categories.empty()) return;
    responsibilities_[at] = {{static_cast<std::uint32_t>(training_.num_categories), weight_of(example)}};
    num_components_ = training_.num_categories + 1;
  }

  /// Initializes each unlabelled example's component from its largest topic. If a category claims that topic,
  /// the example starts in that category. The unclaimed topics are assigned to the free components in turn.
  void start_from_topics() {
    const std::size_t num_categories = training_.num_categories;
    std::vector<double> sizes(training_.num_topics);
    for (const Example& example : training_.unlabelled()) ++sizes[example.topic];
    std::vector<std::map<std::uint32_t, double>> uses(training_.num_topics);  // By topic and category.
    std::vector<double> category_sizes(num_categories, 1);
    for (std::size_t at = 0; at < training_.num_labelled; ++at) {
      if (responsibilities_[at].empty()) continue;
      for (const std::uint32_t category : training_.examples[at].categories) {
        ++uses[training_.examples[at].topic][category];
        ++category_sizes[category];
      }
    }
    std::vector<Responsibilities> starts(training_.num_topics);
    std::size_t num_free = 0;
    for (std::size_t topic = 0; topic < sizes.size(); ++topic) {
      if (sizes[topic] == 0) continue;
      const double share = (sizes[topic] + 1) / static_cast<double>(training_.unlabelled().size() + 1);
      const auto lift = [&](const auto& use) {
        return (use.second - 0.5) / category_sizes[use.first] / share;
      };
      const auto owner = std::ranges::max_element(uses[topic], {}, lift);
      const bool is_claimed = owner != uses[topic].end() &&
                              lift(*owner) >= std::min(claiming_lift, (1 + 1 / share) / 2) &&
                              share <= training_.max_shares[owner->first];
      starts[topic] = {{is_claimed
                            ? owner->first
                            : static_cast<std::uint32_t>(num_components_ + num_free++ % max_free_components),
                        1}};
    }
    num_components_ += std::min(num_free, max_free_components);
    for (std::size_t at = training_.num_labelled; at < responsibilities_.size(); ++at) {
      responsibilities_[at] = starts[training_.examples[at].topic];
      for (Responsibility& responsibility : responsibilities_[at])
        responsibility.weight *= unlabelled_weight * weight_of(training_.examples[at]);
    }
  }

  float prior_of(std::size_t feature) const {
    return prior_mass_ * corpus_frequencies_[feature] + flat_prior;
  }

  void maximize() {
    if (counts_.width == 0)
      counts_ = mixture_.gains = WeightTable(corpus_frequencies_.size(), num_components_);
    std::ranges::fill(counts_.cells, 0);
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
    for (std::size_t index = 0; index < corpus_frequencies_.size(); ++index) {
      const float prior = prior_of(index);
      const float frequency = corpus_frequencies_[index];
      const float weight = mixture_.weights[index];
      const std::span row = counts_[feature_at(index)];
      std::transform(row.begin(), row.end(), totals_.begin(), mixture_.gains[feature_at(index)].begin(),
                     [=](float count, float total) {
                       return weight * quick_log((count + prior) / (total * frequency));
                     });
    }
  }

  /// Weights each feature by KL(p(component | feature) || p(component)), as the mixture topic model weights
  /// its words. The weights are scaled to a mean of 1 over the features' occurrences in the corpus.
  void compute_feature_weights() {
    const float all = std::accumulate(totals_.begin(), totals_.end(), 1e-9F);
    std::vector<float> shares(num_components_);
    std::ranges::transform(totals_, shares.begin(), [&](float total) { return total / all + 1e-12F; });
    std::vector<float> terms(num_components_);
    mixture_.weights.resize(corpus_frequencies_.size());
    double mean = 1e-9;
    for (std::size_t index = 0; index < corpus_frequencies_.size(); ++index) {
      const std::span row = counts_[feature_at(index)];
      const float scale = 1 / std::reduce(row.begin(), row.end(), component_pseudo_count);
      std::transform(row.begin(), row.end(), shares.begin(), terms.begin(), [=](float count, float share) {
        const float given = (count + component_pseudo_count * share) * scale;
        return given * quick_log(given / share);
      });
      mixture_.weights[index] = std::max(0.0F, std::reduce(terms.begin(), terms.end()));
      mean += mixture_.weights[index] * corpus_frequencies_[index];
    }
    for (float& weight : mixture_.weights) weight /= static_cast<float>(mean);
  }

  /// Scores an example with its own contribution subtracted from the feature counts. Otherwise it would
  /// always stay in the component that it is already in.
  std::vector<float> leave_one_out_scores(std::size_t at) {
    const std::span features(training_.examples[at].features);
    std::vector<float> scores(num_components_);
    own_weights_.resize(features.size());
    own_counts_.resize(features.size());
    mixture_.gains.sum_rows(scores, features, [](Feature) { return 1.0F; });
    for (std::size_t i = 0; i < features.size(); ++i)
      own_weights_[i] = mixture_.weights[to_index(features[i].id)];
    for (const auto [component, weight] : responsibilities_[at]) {
      for (std::size_t i = 0; i < features.size(); ++i)
        own_counts_[i] = counts_[features[i].id][component] + prior_of(to_index(features[i].id));
      std::transform(own_counts_.begin(), own_counts_.end(), own_weights_.begin(), own_counts_.begin(),
                     [own = weight](float count, float feature_weight) {
                       return feature_weight * quick_log(1 - own / count);
                     });
      scores[component] += std::reduce(own_counts_.begin(), own_counts_.end());
    }
    const float factor = length_factor(std::reduce(own_weights_.begin(), own_weights_.end()));
    for (float& score : scores) score *= factor;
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
  std::vector<float> own_weights_;  // These two are by feature of the example that is being scored.
  std::vector<float> own_counts_;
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

float GuidedMixture::scale(std::span<const Feature> features) const {
  float length = 0;
  for (const auto [feature, value] : features) length += weights[to_index(feature)];
  return length_factor(length);
}

std::vector<float> GuidedMixture::scores(std::span<const Feature> features,
                                         std::size_t num_categories) const {
  std::vector<float> sums(gains.width);
  gains.sum_rows(sums, features, [](Feature) { return 1.0F; });
  for (const float factor = scale(features); float& sum : sums) sum *= factor;
  return relative_to_free_components(std::move(sums), num_categories);
}

GuidedMixture fit_mixture(const TrainingSet& training, const std::function<bool(std::size_t)>& is_included,
                          int em_steps, std::span<std::vector<float>> unlabelled_scores) {
  GuidedMixture mixture = MixtureFitter(training, is_included).run(em_steps, unlabelled_scores);
  for (std::vector<float>& scores : unlabelled_scores)
    scores = relative_to_free_components(std::move(scores), training.num_categories);
  return mixture;
}

}  // namespace adlda
