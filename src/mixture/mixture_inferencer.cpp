#include "mixture/mixture_inferencer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "mixture/mixture.h"
#include "model/word_weights.h"

namespace adlda {
namespace {

/// Above 0, so that something is left of a document whose topic is hidden.
constexpr double least_log_ratio = -700;

class MixtureInferencer final : public Inferencer {
 public:
  explicit MixtureInferencer(const TopicModel& model)
      : weights_(informativeness_weights(model.counts.rows(), model.num_topics())),
        gains_(model.num_topics()) {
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
    }
  }

  ExpectedCounts infer(std::span<const Term> terms) const override {
    std::vector<double> topic_counts = bases_;
    double length = 0;
    for (const Term& term : terms) {
      length += weights_[to_index(term.word)];
      for (const TopicCount& cell : gains_.of_word(term.word))
        topic_counts[to_index(cell.topic)] += cell.count;
    }
    for (std::size_t topic = 0; topic < masses_.size(); ++topic)
      topic_counts[topic] -= log_rising(masses_[topic], length);
    const double largest = std::ranges::max(topic_counts);
    for (double& value : topic_counts) value = std::exp(std::max(value - largest, least_log_ratio));
    const double factor =
        total_weight(terms) / std::accumulate(topic_counts.begin(), topic_counts.end(), 0.0);
    for (double& value : topic_counts) value *= factor;
    return ExpectedCounts::from_dense(topic_counts);
  }

 private:
  std::vector<float> weights_;
  ModelCounts gains_;
  std::vector<double> masses_;
  std::vector<double> bases_;
};

}  // namespace

std::unique_ptr<Inferencer> make_mixture_inferencer(const TopicModel& model) {
  return std::make_unique<MixtureInferencer>(model);
}

}  // namespace adlda
