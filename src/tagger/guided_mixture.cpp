#include "tagger/guided_mixture.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace adlda {
namespace {

// All are empirical, from news titles, questions and posts.
constexpr int em_steps = 5;
constexpr float unlabelled_weight = 0.7F;
/// A part's counts are smoothed by this share of an average part's, spread as in the corpus, and by a flat
/// prior.
constexpr float smoothing = 0.3F;
constexpr float flat = 0.02F;
/// Smooths p(part | cue) towards p(part).
constexpr float pseudo = 1.5F;
/// The best part's lead over the mean one, on average, when scores become probabilities.
constexpr float typical_lead = 9;
constexpr int levelling_rounds = 3;
/// Parts need not be of one size, least of all free ones, so sizes are levelled only to these powers.
constexpr float levelling = 0.7F;
constexpr float loose_levelling = 0.3F;
constexpr std::size_t most_free_parts = 9;
/// A topic starts in a category whose examples have it this many times as often as the corpus does.
constexpr double claiming_lift = 3;
constexpr float least_share = 0.05F;

/// An example's weight in one part.
struct Share {
  std::uint32_t part;
  float weight;
};
using Shares = std::vector<Share>;

/// A document's cues are far from independent, so its evidence grows only as the root of their weight.
float length_factor(float weight) { return 1 / std::sqrt(weight + 1); }

class Fit {
 public:
  Fit(const Lesson& lesson, const std::function<bool(std::size_t)>& takes)
      : lesson_(lesson), shares_(lesson.examples.size()), corpus_(lesson.idf.size()) {
    double all = 1;
    for (const Example& example : lesson.examples) {
      for (const auto [cue, value] : example.cues) ++corpus_[cue];
      all += static_cast<double>(example.cues.size());
    }
    mean_length_ = static_cast<float>(all / static_cast<double>(lesson.examples.size()));
    for (float& share : corpus_) share = static_cast<float>((share + 0.1) / all);
    for (std::size_t at = 0; at < lesson.num_labelled; ++at) {
      if (takes(at)) shares_[at] = {{lesson.examples[at].category, weight_of(lesson.examples[at])}};
    }
    if (!lesson.is_exhaustive) start_from_topics();
  }

  GuidedMixture run(std::span<std::vector<float>> of_unlabelled) {
    maximize();
    for (int step = 0; step < em_steps && !lesson_.unlabelled().empty(); ++step) {
      expect();
      maximize();
    }
    for (std::size_t at = 0; at < of_unlabelled.size(); ++at)
      of_unlabelled[at] = scores_without(lesson_.num_labelled + at);
    return std::move(mixture_);
  }

 private:
  /// A long document says hardly more of its category than an ordinary one.
  float weight_of(const Example& example) const {
    return std::min(1.0F, std::sqrt(mean_length_ / static_cast<float>(example.cues.size() + 1)));
  }

  /// The topics that no category claims start the free parts.
  void start_from_topics() {
    const std::size_t num_categories = lesson_.num_categories;
    std::vector<double> sizes(lesson_.num_topics);
    for (const Example& example : lesson_.unlabelled()) ++sizes[example.topic];
    std::vector<std::vector<double>> used(num_categories, std::vector<double>(lesson_.num_topics));
    for (std::size_t at = 0; at < lesson_.num_labelled; ++at) {
      if (!shares_[at].empty()) ++used[lesson_.examples[at].category][lesson_.examples[at].topic];
    }
    std::vector<Shares> starts(lesson_.num_topics);
    std::size_t num_free = 0;
    for (std::size_t topic = 0; topic < sizes.size(); ++topic) {
      const double share = (sizes[topic] + 1) / static_cast<double>(lesson_.unlabelled().size() + 1);
      const auto lift = [&](const std::vector<double>& of_category) {
        return (of_category[topic] - 0.5) / std::accumulate(of_category.begin(), of_category.end(), 1.0) /
               share;
      };
      const auto owner = std::ranges::max_element(used, {}, lift);
      const bool is_claimed = lift(*owner) >= std::min(claiming_lift, (1 + 1 / share) / 2) &&
                              share <= lesson_.most_shares[static_cast<std::size_t>(owner - used.begin())];
      if (sizes[topic] > 0)
        starts[topic] = {
            {static_cast<std::uint32_t>(is_claimed ? owner - used.begin()
                                                   : num_categories + num_free++ % most_free_parts),
             1}};
    }
    num_parts_ += std::min(num_free, most_free_parts);
    for (std::size_t at = lesson_.num_labelled; at < shares_.size(); ++at) {
      shares_[at] = starts[lesson_.examples[at].topic];
      for (Share& share : shares_[at]) share.weight *= unlabelled_weight * weight_of(lesson_.examples[at]);
    }
  }

  float gain(std::size_t cue, float count, std::size_t part) const {
    const float prior = prior_mass_ * corpus_[cue] + flat;
    return mixture_.weights[cue] * std::log((std::max(count, 0.0F) + prior) / (totals_[part] * corpus_[cue]));
  }

  void maximize() {
    counts_ = WeightTable(corpus_.size(), num_parts_);
    totals_.assign(num_parts_, 0);
    for (std::size_t at = 0; at < shares_.size(); ++at) {
      for (const auto [part, weight] : shares_[at]) {
        for (const auto [cue, value] : lesson_.examples[at].cues) counts_[cue][part] += weight;
        totals_[part] += weight * static_cast<float>(lesson_.examples[at].cues.size());
      }
    }
    weigh_cues();
    prior_mass_ =
        smoothing * std::accumulate(totals_.begin(), totals_.end(), 0.0F) / static_cast<float>(num_parts_);
    for (float& total : totals_) total += prior_mass_ + flat * static_cast<float>(corpus_.size());
    mixture_.gains = WeightTable(corpus_.size(), num_parts_);
    std::vector<float> log_totals(num_parts_);
    std::ranges::transform(totals_, log_totals.begin(), [](float total) { return std::log(total); });
    for (std::size_t cue = 0; cue < corpus_.size(); ++cue) {
      const float unseen = gain(cue, 0, 0);
      for (std::size_t part = 0; part < num_parts_; ++part) {
        const float count = counts_[cue][part];
        mixture_.gains[cue][part] = count > 0
                                        ? gain(cue, count, part)
                                        : unseen + mixture_.weights[cue] * (log_totals[0] - log_totals[part]);
      }
    }
  }

  /// KL(p(part | cue) || p(part)), as for the mixture model's words, scaled to a mean of 1.
  void weigh_cues() {
    const float all = std::accumulate(totals_.begin(), totals_.end(), 1e-9F);
    mixture_.weights.assign(corpus_.size(), 0);
    double mean = 1e-9;
    for (std::size_t cue = 0; cue < corpus_.size(); ++cue) {
      const std::span row = counts_[cue];
      const float count = std::accumulate(row.begin(), row.end(), pseudo);
      float divergence = 0;
      float unseen = 1;
      for (std::size_t part = 0; part < num_parts_; ++part) {
        if (row[part] == 0) continue;
        const float share = totals_[part] / all;
        const float given = (row[part] + pseudo * share) / count;
        divergence += given * std::log(given / share);
        unseen -= share;
      }
      mixture_.weights[cue] = std::max(0.0F, divergence + unseen * pseudo / count * std::log(pseudo / count));
      mean += mixture_.weights[cue] * corpus_[cue];
    }
    for (float& weight : mixture_.weights) weight /= static_cast<float>(mean);
  }

  /// With its own counts in, an example would always stay where it is.
  std::vector<float> scores_without(std::size_t at) const {
    std::vector<float> scores(num_parts_);
    float length = 0;
    for (const auto [cue, value] : lesson_.examples[at].cues) {
      mixture_.gains.add_to(scores, cue, 1);
      length += mixture_.weights[cue];
      for (const auto [part, weight] : shares_[at])
        scores[part] += gain(cue, counts_[cue][part] - weight, part) - mixture_.gains[cue][part];
    }
    for (float& score : scores) score *= length_factor(length);
    return scores;
  }

  void expect() {
    std::vector<std::vector<float>> all;
    double lead = 1e-9;
    for (std::size_t at = lesson_.num_labelled; at < shares_.size(); ++at) {
      std::vector<float>& scores = all.emplace_back(scores_without(at));
      lead += std::ranges::max(scores) -
              std::accumulate(scores.begin(), scores.end(), 0.0) / static_cast<double>(num_parts_);
    }
    const auto sharpness = static_cast<float>(typical_lead * static_cast<double>(all.size()) / lead);
    for (std::vector<float>& scores : all) {
      const float best = std::ranges::max(scores);
      for (float& score : scores) score = std::exp(std::max(-60.0F, sharpness * (score - best)));
    }
    // A part that grows gets vaguer and so grows more. A few rounds of Sinkhorn's scaling hold that back.
    std::vector<float> factors(num_parts_, 1);
    for (int round = 0; round < levelling_rounds; ++round) {
      std::vector<float> sizes(num_parts_, 1);
      for (const std::vector<float>& odds : all) {
        const float scale = 1 / std::inner_product(odds.begin(), odds.end(), factors.begin(), 0.0F);
        for (std::size_t part = 0; part < num_parts_; ++part)
          sizes[part] += odds[part] * factors[part] * scale;
      }
      for (std::size_t part = 0; part < num_parts_; ++part)
        factors[part] *=
            std::pow(sizes[0] / sizes[part], lesson_.is_exhaustive ? levelling : loose_levelling);
      for (std::size_t part = 0; part < lesson_.num_categories; ++part)
        factors[part] *=
            std::min(1.0F, lesson_.most_shares[part] * static_cast<float>(all.size()) / sizes[part]);
    }
    for (std::size_t index = 0; index < all.size(); ++index) {
      const std::size_t at = lesson_.num_labelled + index;
      const float sum = std::inner_product(all[index].begin(), all[index].end(), factors.begin(), 0.0F);
      shares_[at].clear();
      for (std::uint32_t part = 0; part < num_parts_; ++part) {
        const float share = all[index][part] * factors[part] / sum;
        if (share >= least_share)
          shares_[at].push_back({part, share * unlabelled_weight * weight_of(lesson_.examples[at])});
      }
    }
  }

  const Lesson& lesson_;
  std::vector<Shares> shares_;  // By example.
  std::vector<float> corpus_;   // Each cue's share.
  float mean_length_ = 0;
  std::size_t num_parts_ = lesson_.num_categories;
  WeightTable counts_;
  std::vector<float> totals_;
  float prior_mass_ = 0;
  GuidedMixture mixture_;
};

/// Of the free parts only the best is kept, and all scores are then relative to it.
std::vector<float> against_free_parts(std::vector<float> scores, std::size_t num_categories) {
  const float rival =
      scores.size() > num_categories ? std::ranges::max(std::span(scores).subspan(num_categories)) : 0;
  scores.resize(num_categories);
  for (float& score : scores) score -= rival;
  return scores;
}

}  // namespace

std::vector<float> GuidedMixture::scores(std::span<const Cue> cues, std::size_t num_categories) const {
  std::vector<float> sums(gains.width);
  float length = 0;
  for (const auto [cue, value] : cues) {
    gains.add_to(sums, cue, 1);
    length += weights[cue];
  }
  for (float& sum : sums) sum *= length_factor(length);
  return against_free_parts(std::move(sums), num_categories);
}

GuidedMixture fit_mixture(const Lesson& lesson, const std::function<bool(std::size_t)>& takes,
                          std::span<std::vector<float>> of_unlabelled) {
  GuidedMixture mixture = Fit(lesson, takes).run(of_unlabelled);
  for (std::vector<float>& scores : of_unlabelled)
    scores = against_free_parts(std::move(scores), lesson.num_categories);
  return mixture;
}

}  // namespace adlda
