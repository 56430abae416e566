#pragma once

#include <optional>
#include <vector>

#include "base/communicator.h"
#include "model/model_counts.h"

namespace adlda {

/// A part's share of the vocabulary.
WordTest words_of(Part part);

/// Each word's informativeness about the topic: KL(p(k | w) || p(k)), scaled to a mean of 1 over the tokens.
/// With `workers` it is collective, and they share the work.
std::vector<float> informativeness_weights(const Rows& rows, std::size_t num_topics,
                                           std::optional<Workers> workers = {});
/// Collective. The same where the topics' `totals` are known, so that no thread has to read every row.
std::vector<float> informativeness_weights(const RowsOf& rows_of, std::size_t num_words,
                                           std::vector<double> totals, Workers workers);

}  // namespace adlda
