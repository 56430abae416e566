#pragma once

#include "adlda/defaults.h"
#include "adlda/scores.h"
#include "evaluate/scoring_text.h"

namespace adlda {

/// Collective, with the same lists on every rank.
std::vector<Coherence> score_topics(const WordLists& topics, const ScoringText& text);

/// An estimate of the bytes needed to find and score `num_words` top words of each topic.
std::uint64_t scoring_memory(std::size_t num_topics, std::size_t num_words);

/// A model's scores are the means of its topics'.
Coherence mean_of(std::span<const Coherence> topics);

/// The share of the listed words that are distinct.
double diversity_of(const WordLists& topics);

}  // namespace adlda
