#include "mixture/mixture_inferencer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixture/mixture.h"
#include "model/word_weights.h"

namespace adlda {
namespace {

/// A topic is left out if its log-probability is this far below the best topic's.
constexpr double usual_log_margin = 25;
/// Where the best topic may be hidden, the others must keep something, so none is left out or falls further
/// below it than this.
constexpr double widest_log_margin = 700;

class MixtureInferencer final : public Inferencer {
 public:
  explicit MixtureInferencer(const TopicModel& model)
      : weights_(informativeness_weights(model.counts.rows(), model.num_topics())),
        gains_(model.num_topics()),
        keeps_all_(std::ranges::any_of(model.curation.topics,
                                       [](const auto& entry) { return entry.second.is_hidden; })) {
    const MixturePriors priors{.word = model.mixture_prior};
    masses_ = topic_masses(model.counts.rows(), weights_, priors.word, model.num_topics());
    std::vector<TopicCount> gains;
    model.counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
      gains.assign(row.begin(), row.end());
      for (TopicCount& cell : gains)
        cell.count = weights_[to_index(word)] * std::log1p(cell.count / priors.word);
      gains_.add_word(gains);
    });
    // A model does not count its topics' documents, but it knows how many words a document has.
    const std::vector<std::uint64_t>& frequencies = model.lexicon.document_frequencies;
    const double mean_words = (1 + std::accumulate(frequencies.begin(), frequencies.end(), 0.0)) /
                              static_cast<double>(1 + model.lexicon.num_documents);
    for (std::size_t topic = 0; topic < model.num_topics(); ++topic) {
      const double total = model.counts.topic_totals()[topic];
      bases_.push_back(total > 0 ? std::log(total / mean_words + priors.size)
                                 : std::numeric_limits<double>::lowest());
      slopes_.push_back(std::log(masses_[topic]) - 1 / masses_[topic]);
    }
  }

  ExpectedCounts infer(std::span<const Term> terms) const override {
    std::vector<double> scores = bases_;
    double length = 0;
    for (const Term& term : terms) {
      length += weights_[to_index(term.word)];
      for (const TopicCount& cell : gains_.of_word(term.word)) scores[to_index(cell.topic)] += cell.count;
    }

    // The logarithm of the gamma function is convex, so a slope bounds `log_rising`, and spares most topics
    // it.
    const auto bound = [&](std::size_t topic) { return scores[topic] - length * slopes_[topic]; };
    const auto exact = [&](std::size_t topic) { return scores[topic] - log_rising(masses_[topic], length); };
    double best = exact(static_cast<std::size_t>(std::ranges::max_element(scores) - scores.begin()));
    ExpectedCounts counts;
    for (std::size_t topic = 0; topic < scores.size(); ++topic) {
      if (!keeps_all_ && bound(topic) < best - usual_log_margin) continue;
      counts.listed.push_back({topic_at(topic), exact(topic)});
      best = std::max(best, double{counts.listed.back().count});
    }

    double sum = 0;
    for (TopicCount& cell : counts.listed)
      sum += cell.count = std::exp(std::max(cell.count - best, -widest_log_margin));
    const double factor = total_weight(terms) / sum;
    for (TopicCount& cell : counts.listed) cell.count *= factor;
    return counts;
  }

 private:
  std::vector<float> weights_;
  ModelCounts gains_;
  bool keeps_all_;
  std::vector<double> masses_;
  std::vector<double> bases_;
  std::vector<double> slopes_;  // Lower bounds on the digamma function of the masses.
};

}  // namespace

std::unique_ptr<Inferencer> make_mixture_inferencer(const TopicModel& model) {
  return std::make_unique<MixtureInferencer>(model);
}

}  // namespace adlda
