#include "evaluate/perplexity.h"

#include <cmath>

namespace adlda {
namespace {

/// Sums over documents are in fixed point, so that the sharding does not change them.
constexpr double log_unit = 0x1p-20;

class Completion {
 public:
  explicit Completion(const Analyzer& analyzer)
      : model_(analyzer.model()), analyzer_(analyzer), likelihood_(model_) {}

  /// `terms` have the model's word ids.
  void score(std::vector<Term>& terms) {
    split(terms);
    if (scored_.empty()) return;
    collect(fitted_);
    apply_weighting(fitted_, model_.text.weighting, model_.lexicon);
    log_units +=
        std::llround(likelihood_.log_probability(analyzer_.count_topics(fitted_), scored_) / log_unit);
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
  WordLikelihood likelihood_;
  std::vector<Term> fitted_;
  std::vector<Term> scored_;
};

}  // namespace

WordLikelihood::WordLikelihood(const TopicModel& model)
    : model_(model), alpha_sum_(model.priors.alpha_sum()), weights_(model.num_topics()) {
  for (std::size_t k = 0; k < model.num_topics(); ++k)
    prior_sum_ += prior_weights_.emplace_back(model.priors.alpha[k] / model.topic_mass(topic_at(k)));
}

// p(w) = sum over k of theta_k (n_wk + beta) / (n_k + V beta). The part with beta is the same for all words.
double WordLikelihood::log_probability(const ExpectedCounts& counts, std::span<const Term> terms) {
  const double prior_factor = 1 + counts.unplaced / alpha_sum_;
  double total = alpha_sum_ + counts.unplaced;
  double weight_sum = prior_factor * prior_sum_;
  for (const TopicCount& cell : counts.listed) {
    total += cell.count;
    weight_sum += weights_[to_index(cell.topic)] = cell.count / model_.topic_mass(cell.topic);
  }
  double sum = 0;
  for (const Term& term : terms) {
    double mass = model_.priors.beta * weight_sum;
    for (const TopicCount& cell : model_.counts.of_word(term.word))
      mass +=
          (weights_[to_index(cell.topic)] + prior_factor * prior_weights_[to_index(cell.topic)]) * cell.count;
    sum += term.weight * std::log(std::max(mass / total, 1e-300));
  }
  for (const TopicCount& cell : counts.listed) weights_[to_index(cell.topic)] = 0;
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
