#include "evaluate/perplexity.h"

#include <cmath>

namespace adlda {
namespace {

/// Sums over documents are in fixed point, so that the sharding does not change them.
constexpr double log_unit = 0x1p-20;

class Completion {
 public:
  explicit Completion(const Analyzer& analyzer)
      : model_(analyzer.model()), analyzer_(analyzer), weights_(model_.num_topics()) {}

  /// `terms` have the model's word ids.
  void score(std::vector<Term>& terms) {
    split(terms);
    if (scored_.empty()) return;
    collect(fitted_);
    apply_weighting(fitted_, model_.text.weighting, model_.lexicon);
    analyzer_.count_topics(fitted_, weights_);
    log_units += std::llround(log_probability(model_, weights_, scored_) / log_unit);
    tokens += std::llround(total_weight(scored_));
  }

  std::int64_t log_units = 0;
  std::int64_t tokens = 0;

 private:
  void split(std::vector<Term>& terms) {
    collect(terms);
    round_weights(terms);
    std::ranges::sort(terms, {}, [&](const Term& term) { return model_.lexicon.words[term.word]; });
    fitted_.clear();
    scored_.clear();
    std::uint64_t position = 0;
    for (const Term& term : terms) {
      const auto count = static_cast<std::uint64_t>(term.weight);
      const std::uint64_t odd = (count + position % 2) / 2;
      if (odd > 0) scored_.push_back({term.word, static_cast<double>(odd)});
      if (count > odd) fitted_.push_back({term.word, static_cast<double>(count - odd)});
      position += count;
    }
  }

  const TopicModel& model_;
  const Analyzer& analyzer_;
  std::vector<double> weights_;
  std::vector<Term> fitted_;
  std::vector<Term> scored_;
};

}  // namespace

// p(w) = sum over k of theta_k (n_wk + beta) / (n_k + V beta). The part with beta is the same for all words.
double log_probability(const TopicModel& model, std::span<double> topic_counts, std::span<const Term> terms) {
  const std::span<double> weights = topic_counts;
  counts_to_shares(weights, model.priors);
  double smoothing = 0;
  for (std::size_t k = 0; k < weights.size(); ++k)
    smoothing += model.priors.beta * (weights[k] /= model.topic_mass(topic_at(k)));
  double sum = 0;
  for (const Term& term : terms) {
    double probability = smoothing;
    for (const TopicCount cell : model.counts.of_word(term.word))
      probability += weights[to_index(cell.topic)] * cell.count;
    sum += term.weight * std::log(std::max(probability, 1e-300));
  }
  return sum;
}

std::optional<double> perplexity(const Analyzer& analyzer, const Corpus& held_out, Workers workers) {
  const WordMap known(held_out.lexicon.words, analyzer.model().lexicon.words);
  std::vector<std::array<std::int64_t, 2>> by_shard(held_out.shards.size());
  workers.threads.for_each(held_out.shards.size(), [&](std::size_t local, std::size_t) {
    Completion completion(analyzer);
    held_out.shards[local].for_each([&](std::size_t, std::vector<Term>& terms) {
      known.translate(terms);
      completion.score(terms);
    });
    by_shard[local] = {completion.log_units, completion.tokens};
  });
  std::array<std::int64_t, 2> sums{};
  for (const auto& part : by_shard) sums = {sums[0] + part[0], sums[1] + part[1]};
  workers.ranks.allreduce_sum(sums);
  if (sums[1] == 0) return std::nullopt;
  return std::exp(-static_cast<double>(sums[0]) * log_unit / static_cast<double>(sums[1]));
}

}  // namespace adlda
