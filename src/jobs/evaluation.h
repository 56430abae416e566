#pragma once

#include <optional>

#include "base/json.h"
#include "evaluate/coherence.h"
#include "evaluate/review.h"
#include "jobs/inference.h"

namespace adlda {

struct Evaluation {
  WordLists topics;
  std::vector<Coherence> scores;  // By topic.
  Coherence mean;                 // Of the topics that are shown, as the diversity is.
  double diversity = 0;
  std::optional<double> perplexity;
  Curation curation;
  Review review;  // Only of a model.

  /// The numbers of the topics that are shown, from the lowest NPMI to the highest.
  std::vector<std::size_t> weakest_shown() const;
  /// The first fifth of those, but at most ten.
  std::vector<std::size_t> weakest_few() const;
};

/// Collective. Scores a model on the text of `input`, and points out topics to merge or hide.
Evaluation run_evaluation(const TopicModel& model, const Input& input, Workers workers, Messages& messages);
/// Collective. The same for another tool's topics, which are lists of words in a file.
Evaluation evaluate_word_lists(const Input& input, Workers workers, Messages& messages);
/// Collective. Only the scores, on text from `load_held_out`.
Evaluation evaluate_model(const TopicModel& model, const Corpus& text, const Options& options,
                          Workers workers);

// Objects with the measures by name.
Json measures_json(const Coherence& scores);
Json measures_json(const Evaluation& evaluation);

/// The topics' numbers, from the lowest NPMI to the highest.
std::vector<std::size_t> weakest_first(std::span<const Coherence> scores);

}  // namespace adlda
