#pragma once

#include <optional>

#include "base/json.h"
#include "evaluate/coherence.h"
#include "jobs/inference.h"

namespace adlda {

struct Evaluation {
  WordLists topics;
  std::vector<Coherence> scores;  // By topic.
  Coherence mean;                 // Of the topics that are shown, as the diversity is.
  double diversity = 0;
  std::optional<double> perplexity;
  Curation curation;

  /// The numbers of the topics that are shown, from the lowest NPMI to the highest.
  std::vector<std::size_t> weakest_shown() const;
  /// The first fifth of those, but at most ten.
  std::vector<std::size_t> weakest_few() const;
};

// Both are collective, and take text from `load_held_out`.
Evaluation evaluate_lists(WordLists topics, const Corpus& text, Workers workers, Curation curation = {});
Evaluation evaluate_model(const TopicModel& model, const Corpus& text, std::size_t num_words,
                          const InferenceOptions& inference, Workers workers);

void warn_of_missing_words(const Evaluation& result, const Corpus& text, Messages& messages);

/// Collective. Another tool's topics, one a line, cut to `num_words`, and folded if `tokenizer` folds.
WordLists read_topic_words(const std::string& path, const std::string& encoding, TokenizerKind tokenizer,
                           std::size_t num_words, Communicator& ranks);

// Objects with the measures by name.
Json measures_json(const Coherence& scores);
Json measures_json(const Evaluation& evaluation);

/// The topics' numbers, from the lowest NPMI to the highest.
std::vector<std::size_t> weakest_first(std::span<const Coherence> scores);

}  // namespace adlda
