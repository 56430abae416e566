#pragma once

#include "base/aligned.h"
#include "model/topic_model.h"

namespace adlda {

/// A model in the form that CVB0 reads. phi_wk = (n_wk + beta) / (n_k + V beta) is the topic's `smoothing`,
/// plus the `phi` of the word's entry for the topic if it has one.
struct WordTopics {
  /// A word votes for at most this many topics, which are the first of its entries.
  static constexpr std::size_t max_votes = 12;

  struct Entry {
    std::uint32_t topic;
    float phi;
  };
  struct Word {
    std::size_t start;
    std::uint32_t size;
    float prior_mass;  // The sum of alpha_k phi_wk over all topics.
  };

  explicit WordTopics(const TopicModel& model);

  std::size_t num_topics() const { return alpha.size(); }
  const Word& of(WordId word) const { return words[to_index(word)]; }
  std::span<const Entry> entries_of(const Word& word) const {
    return {entries.data() + word.start, word.size};
  }
  /// The word's entries with the largest alpha_k phi_wk.
  std::span<const Entry> votes_of(const Word& word) const {
    return entries_of(word).first(std::min<std::size_t>(word.size, max_votes));
  }

  std::vector<float> alpha;
  std::vector<float> smoothing;
  AlignedVector<Word> words;
  AlignedVector<Entry> entries;
};

}  // namespace adlda
