#pragma once

#include <optional>

#include "evaluate/coherence.h"
#include "jobs/inference.h"

namespace adlda {

struct Evaluation {
  WordLists topics;
  std::vector<Coherence> scores;  // By topic.
  Coherence mean;
  double diversity = 0;
  std::optional<double> perplexity;
};

// Both are collective, and take text from `load_held_out`.
Evaluation evaluate_lists(WordLists topics, const Corpus& text, Workers workers);
Evaluation evaluate_model(const TopicModel& model, const Corpus& text, std::size_t num_words,
                          const InferenceOptions& inference, Workers workers);

/// Collective. Another tool's topics, one a line, cut to `num_words`, and folded if `tokenizer` folds.
WordLists read_topic_words(const std::string& path, const std::string& encoding, TokenizerKind tokenizer,
                           std::size_t num_words, Communicator& ranks);

// `"pmi": 0.5, ...`, to stand in a JSON object.
std::string json_fields(const Coherence& scores);
std::string json_fields(const Evaluation& evaluation);

/// The topics' numbers, from the lowest NPMI to the highest.
std::vector<std::size_t> weakest_first(std::span<const Coherence> scores);

}  // namespace adlda
