#include "gibbs/reference_sampler.h"

namespace adlda {

ReferenceSampler::ReferenceSampler(std::vector<Token> tokens, std::size_t num_documents,
                                   std::size_t num_words, Priors priors)
    : tokens_(std::move(tokens)),
      priors_(std::move(priors)),
      document_topic_counts_(num_documents, std::vector<int>(priors_.num_topics())),
      word_topic_counts_(num_words, std::vector<int>(priors_.num_topics())),
      topic_totals_(priors_.num_topics()) {
  for (const Token& token : tokens_) count(token, +1);
}

void ReferenceSampler::count(const Token& token, int change) {
  document_topic_counts_[token.document][to_index(token.topic)] += change;
  word_topic_counts_[to_index(token.word)][to_index(token.topic)] += change;
  topic_totals_[to_index(token.topic)] += change;
}

// With the token removed, p(z = k | rest) is proportional to (n_dk + alpha_k) (n_wk + beta) / (n_k + V beta).
// n_dk, n_wk, n_k: tokens of topic k in this document, of this word, in all; V: vocabulary size.
std::vector<double> ReferenceSampler::conditional(std::size_t index) {
  const Token& token = tokens_[index];
  const std::vector<int>& n_dk = document_topic_counts_[token.document];
  const std::vector<int>& n_wk = word_topic_counts_[to_index(token.word)];
  const std::vector<int>& n_k = topic_totals_;
  const double beta_sum = priors_.beta * static_cast<double>(word_topic_counts_.size());

  count(token, -1);
  std::vector<double> weights(priors_.num_topics());
  for (std::size_t k = 0; k < weights.size(); ++k) {
    weights[k] = (n_dk[k] + priors_.alpha[k]) * (n_wk[k] + priors_.beta) / (n_k[k] + beta_sum);
  }
  count(token, +1);

  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

void ReferenceSampler::sweep(RandomStream& random) {
  for (std::size_t index = 0; index < tokens_.size(); ++index) {
    const std::vector<double> probabilities = conditional(index);
    std::size_t topic = 0;
    for (double rest = random.uniform(); topic + 1 < probabilities.size() && rest >= probabilities[topic];
         ++topic) {
      rest -= probabilities[topic];
    }
    count(tokens_[index], -1);
    tokens_[index].topic = topic_at(topic);
    count(tokens_[index], +1);
  }
}

}  // namespace adlda
