#include "evaluate/coherence.h"

#include <cmath>

namespace adlda {
namespace {

double median_of(std::vector<double>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::nth_element(values.begin(), middle, values.end());
  return values.size() % 2 == 1 ? *middle : (*middle + *std::max_element(values.begin(), middle)) / 2;
}

/// PMI (Newman, Lau, Grieser and Baldwin, 2010), NPMI (Bouma, 2009) and UMass (Mimno et al., 2011).
Coherence score_topic(const PairCounts& counts, std::size_t num_words, double num_documents) {
  constexpr double epsilon = 1e-12;
  const auto share = [&](std::size_t i) {
    return std::max(1.0, static_cast<double>(counts[i * num_words + i])) / num_documents;
  };
  std::vector<double> pmi;
  std::vector<double> npmi;
  double umass = 0;
  for (std::size_t i = 1; i < num_words; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const std::int64_t both = counts[i * num_words + j];
      const double joint = static_cast<double>(both) / num_documents + epsilon;
      const double score = std::log(joint / (share(i) * share(j)));
      pmi.push_back(both == 0 ? std::min(score, 0.0) : score);
      // For a pair in every document the ratio is 0 / 0, and its limit 1.
      npmi.push_back(static_cast<double>(both) == num_documents ? 1 : pmi.back() / -std::log(joint));
      umass += std::log(joint / share(j));
    }
  }
  if (pmi.empty()) return {};
  const auto pairs = static_cast<double>(pmi.size());
  return {std::accumulate(pmi.begin(), pmi.end(), 0.0) / pairs, median_of(pmi),
          std::accumulate(npmi.begin(), npmi.end(), 0.0) / pairs, median_of(npmi), umass / pairs};
}

}  // namespace

std::vector<Coherence> score_topics(const WordLists& topics, const ScoringText& text) {
  const std::vector<PairCounts> counts = text.count_pairs(topics);
  std::vector<Coherence> scores(topics.size());
  text.threads().for_each(topics.size(), [&](std::size_t topic, std::size_t) {
    scores[topic] =
        score_topic(counts[topic], topics[topic].size(), static_cast<double>(text.num_documents()));
  });
  return scores;
}

std::uint64_t scoring_memory(std::size_t num_topics, std::size_t num_words) {
  // The pairs' counts are held twice, and a list that grows may take twice its size.
  return num_topics * 2 * num_words * (num_words * sizeof(std::int64_t) + sizeof(std::string));
}

Coherence mean_of(std::span<const Coherence> topics) {
  Coherence mean;
  for (const auto measure : {&Coherence::pmi, &Coherence::pmi_median, &Coherence::npmi,
                             &Coherence::npmi_median, &Coherence::umass}) {
    for (const Coherence& topic : topics) mean.*measure += topic.*measure;
    mean.*measure /= static_cast<double>(topics.size());
  }
  return mean;
}

double diversity_of(const WordLists& topics) {
  Vocabulary distinct;
  std::size_t listed = 0;
  for (const auto& list : topics) {
    for (const std::string& word : list) distinct.add(word);
    listed += list.size();
  }
  return static_cast<double>(distinct.size()) / static_cast<double>(listed);
}

}  // namespace adlda
