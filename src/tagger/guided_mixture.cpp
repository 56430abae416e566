#include "tagger/guided_mixture.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace adlda {
namespace {

// All are empirical, from news titles, questions and posts.
constexpr int em_steps = 5;
constexpr float unlabelled_weight = 0.7F;
/// A component's counts are smoothed by this share of an average component's, spread as in the corpus, and by
/// a flat prior.
constexpr float smoothing = 0.3F;
constexpr float flat = 0.02F;
/// Smooths p(component | feature) towards p(component).
constexpr float pseudo = 1.5F;
/// The best component's lead over the mean one, on average, when scores become probabilities.
constexpr float typical_lead = 9;
constexpr int levelling_rounds = 3;
/// Parts need not be of one size, least of all free ones, so sizes are levelled only to these powers.
constexpr float levelling = 0.7F;
constexpr float loose_levelling = 0.3F;
constexpr std::size_t most_free_components = 9;
/// A topic starts in a category whose examples have it this many times as often as the corpus does.
constexpr double claiming_lift = 3;
constexpr float least_share = 0.05F;

/// An example's weight in one component.
struct Share {
  std::uint32_t component;
  float weight;
};
using Shares = std::vector<Share>;

/// A document's features are far from independent, so its evidence grows only as the root of their weight.
float length_factor(float weight) { return 1 / std::sqrt(weight + 1); }

class Fit {
 public:
  Fit(const TrainingSet& training, const std::function<bool(std::size_t)>& is_included)
      : training_(training), shares_(training.examples.size()), corpus_(training.idf.size()) {
    double all = 1;
    for (const Example& example : training.examples) {
      for (const auto [feature, value] : example.features) ++corpus_[to_index(feature)];
      all += static_cast<double>(example.features.size());
    }
    mean_length_ = static_cast<float>(all / static_cast<double>(training.examples.size()));
    for (float& share : corpus_) share = static_cast<float>((share + 0.1) / all);
    for (std::size_t at = 0; at < training.num_labelled; ++at) {
      if (is_included(at)) shares_[at] = {{training.examples[at].category, weight_of(training.examples[at])}};
    }
    if (!training.is_exhaustive) start_from_topics();
  }

  GuidedMixture run(std::span<std::vector<float>> of_unlabelled) {
    maximize();
    for (int step = 0; step < em_steps && !training_.unlabelled().empty(); ++step) {
      expect();
      maximize();
    }
    for (std::size_t at = 0; at < of_unlabelled.size(); ++at)
      of_unlabelled[at] = scores_without(training_.num_labelled + at);
    return std::move(mixture_);
  }

 private:
  /// A long document says hardly more of its category than an ordinary one.
  float weight_of(const Example& example) const {
    return std::min(1.0F, std::sqrt(mean_length_ / static_cast<float>(example.features.size() + 1)));
  }

  /// The topics that no category claims start the free components.
  void start_from_topics() {
    const std::size_t num_categories = training_.num_categories;
    std::vector<double> sizes(training_.num_topics);
    for (const Example& example : training_.unlabelled()) ++sizes[example.topic];
    std::vector<std::vector<double>> used(num_categories, std::vector<double>(training_.num_topics));
    for (std::size_t at = 0; at < training_.num_labelled; ++at) {
      if (!shares_[at].empty()) ++used[training_.examples[at].category][training_.examples[at].topic];
    }
    std::vector<Shares> starts(training_.num_topics);
    std::size_t num_free = 0;
    for (std::size_t topic = 0; topic < sizes.size(); ++topic) {
      const double share = (sizes[topic] + 1) / static_cast<double>(training_.unlabelled().size() + 1);
      const auto lift = [&](const std::vector<double>& of_category) {
        return (of_category[topic] - 0.5) / std::accumulate(of_category.begin(), of_category.end(), 1.0) /
               share;
      };
      const auto owner = std::ranges::max_element(used, {}, lift);
      const bool is_claimed = lift(*owner) >= std::min(claiming_lift, (1 + 1 / share) / 2) &&
                              share <= training_.most_shares[static_cast<std::size_t>(owner - used.begin())];
      if (sizes[topic] > 0)
        starts[topic] = {
            {static_cast<std::uint32_t>(is_claimed ? owner - used.begin()
                                                   : num_categories + num_free++ % most_free_components),
             1}};
    }
    num_components_ += std::min(num_free, most_free_components);
    for (std::size_t at = training_.num_labelled; at < shares_.size(); ++at) {
      shares_[at] = starts[training_.examples[at].topic];
      for (Share& share : shares_[at]) share.weight *= unlabelled_weight * weight_of(training_.examples[at]);
    }
  }

  float gain(FeatureId feature, float count, std::size_t component) const {
    const float prior = prior_mass_ * corpus_[to_index(feature)] + flat;
    return mixture_.weights[to_index(feature)] *
           std::log((std::max(count, 0.0F) + prior) / (totals_[component] * corpus_[to_index(feature)]));
  }

  void maximize() {
    counts_ = WeightTable(corpus_.size(), num_components_);
    totals_.assign(num_components_, 0);
    for (std::size_t at = 0; at < shares_.size(); ++at) {
      for (const auto [component, weight] : shares_[at]) {
        for (const auto [feature, value] : training_.examples[at].features)
          counts_[feature][component] += weight;
        totals_[component] += weight * static_cast<float>(training_.examples[at].features.size());
      }
    }
    weigh_features();
    prior_mass_ = smoothing * std::accumulate(totals_.begin(), totals_.end(), 0.0F) /
                  static_cast<float>(num_components_);
    for (float& total : totals_) total += prior_mass_ + flat * static_cast<float>(corpus_.size());
    mixture_.gains = WeightTable(corpus_.size(), num_components_);
    std::vector<float> log_totals(num_components_);
    std::ranges::transform(totals_, log_totals.begin(), [](float total) { return std::log(total); });
    for (std::size_t index = 0; index < corpus_.size(); ++index) {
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

  /// KL(p(component | feature) || p(component)), as for the mixture model's words, scaled to a mean of 1.
  void weigh_features() {
    const float all = std::accumulate(totals_.begin(), totals_.end(), 1e-9F);
    mixture_.weights.assign(corpus_.size(), 0);
    double mean = 1e-9;
    for (std::size_t index = 0; index < corpus_.size(); ++index) {
      const FeatureId feature = feature_at(index);
      const std::span row = counts_[feature];
      const float count = std::accumulate(row.begin(), row.end(), pseudo);
      float divergence = 0;
      float unseen = 1;
      for (std::size_t component = 0; component < num_components_; ++component) {
        if (row[component] == 0) continue;
        const float share = totals_[component] / all;
        const float given = (row[component] + pseudo * share) / count;
        divergence += given * std::log(given / share);
        unseen -= share;
      }
      mixture_.weights[to_index(feature)] =
          std::max(0.0F, divergence + unseen * pseudo / count * std::log(pseudo / count));
      mean += mixture_.weights[to_index(feature)] * corpus_[to_index(feature)];
    }
    for (float& weight : mixture_.weights) weight /= static_cast<float>(mean);
  }

  /// With its own counts in, an example would always stay where it is.
  std::vector<float> scores_without(std::size_t at) const {
    std::vector<float> scores(num_components_);
    float length = 0;
    for (const auto [feature, value] : training_.examples[at].features) {
      mixture_.gains.add_to(scores, feature, 1);
      length += mixture_.weights[to_index(feature)];
      for (const auto [component, weight] : shares_[at])
        scores[component] += gain(feature, counts_[feature][component] - weight, component) -
                             mixture_.gains[feature][component];
    }
    for (float& score : scores) score *= length_factor(length);
    return scores;
  }

  void expect() {
    std::vector<std::vector<float>> all;
    double lead = 1e-9;
    for (std::size_t at = training_.num_labelled; at < shares_.size(); ++at) {
      std::vector<float>& scores = all.emplace_back(scores_without(at));
      lead += std::ranges::max(scores) -
              std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(num_components_);
    }
    const auto sharpness = static_cast<float>(typical_lead * static_cast<double>(all.size()) / lead);
    for (std::vector<float>& scores : all) {
      const float best = std::ranges::max(scores);
      for (float& score : scores) score = std::exp(std::max(-60.0F, sharpness * (score - best)));
    }
    // A component that grows gets vaguer and so grows more. A few rounds of Sinkhorn's scaling hold that
    // back.
    std::vector<float> factors(num_components_, 1);
    for (int round = 0; round < levelling_rounds; ++round) {
      std::vector<float> sizes(num_components_, 1);
      for (const std::vector<float>& odds : all) {
        const float scale = 1 / std::inner_product(odds.begin(), odds.end(), factors.begin(), 0.0F);
        for (std::size_t component = 0; component < num_components_; ++component)
          sizes[component] += odds[component] * factors[component] * scale;
      }
      for (std::size_t component = 0; component < num_components_; ++component)
        factors[component] *=
            std::pow(sizes[0] / sizes[component], training_.is_exhaustive ? levelling : loose_levelling);
      for (std::size_t component = 0; component < training_.num_categories; ++component)
        factors[component] *= std::min(
            1.0F, training_.most_shares[component] * static_cast<float>(all.size()) / sizes[component]);
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
      const std::size_t at = training_.num_labelled + index;
      const float sum = std::inner_product(all[index].begin(), all[index].end(), factors.begin(), 0.0F);
      shares_[at].clear();
      for (std::uint32_t component = 0; component < num_components_; ++component) {
        const float share = all[index][component] * factors[component] / sum;
        if (share >= least_share)
          shares_[at].push_back({component, share * unlabelled_weight * weight_of(training_.examples[at])});
      }
    }
  }

  const TrainingSet& training_;
  std::vector<Shares> shares_;  // By example.
  std::vector<float> corpus_;   // Each feature's share.
  float mean_length_ = 0;
  std::size_t num_components_ = training_.num_categories;
  WeightTable counts_;
  std::vector<float> totals_;
  float prior_mass_ = 0;
  GuidedMixture mixture_;
};

/// Of the free components only the best is kept, and all scores are then relative to it.
std::vector<float> against_free_components(std::vector<float> scores, std::size_t num_categories) {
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
  return against_free_components(std::move(sums), num_categories);
}

GuidedMixture fit_mixture(const TrainingSet& training, const std::function<bool(std::size_t)>& is_included,
                          std::span<std::vector<float>> of_unlabelled) {
  GuidedMixture mixture = Fit(training, is_included).run(of_unlabelled);
  for (std::vector<float>& scores : of_unlabelled)
    scores = against_free_components(std::move(scores), training.num_categories);
  return mixture;
}

}  // namespace adlda
