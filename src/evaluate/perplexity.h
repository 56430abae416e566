#pragma once

#include <optional>

#include "corpus/corpus.h"
#include "model/inferencer.h"
#include "model/topic_model.h"

namespace adlda {

/// ln p(`terms`) for a document with these tokens by topic, which it overwrites.
double log_probability(const TopicModel& model, std::span<double> topic_counts, std::span<const Term> terms);

/// Collective. Perplexity by document completion: of a document's known tokens in the byte order of their
/// words, those at even positions fit its mix, and those at odd positions are scored. Nothing if none is
/// scored. `held_out` must be as counted.
std::optional<double> perplexity(const TopicModel& model, const Inferencer& inferencer,
                                 const Corpus& held_out, Workers workers);

}  // namespace adlda
