#pragma once

#include <optional>

#include "analysis/analyzer.h"
#include "corpus/corpus.h"

namespace adlda {

/// ln p(`terms`) for a document with the given tokens per topic. It overwrites `topic_counts`.
double log_probability(const TopicModel& model, std::span<double> topic_counts, std::span<const Term> terms);

/// Collective. Perplexity by document completion (see Wallach et al., 2009). A document's known tokens are
/// sorted by spelling; those at even positions fit its mix, and the others are scored. Returns nothing if no
/// token is scored. `held_out` must have raw counts, not weights.
std::optional<double> perplexity(const Analyzer& analyzer, const Corpus& held_out, Workers workers);

}  // namespace adlda
