#pragma once

#include <optional>

#include "base/json.h"
#include "categories/scoring.h"
#include "evaluate/coherence.h"
#include "evaluate/review.h"
#include "jobs/inference.h"

namespace adlda {

struct Evaluation {
  WordLists topics;
  std::vector<Coherence> scores;  // By topic.
  Coherence mean;                 // Like the diversity, it leaves out hidden and merged topics.
  double diversity = 0;
  std::optional<double> perplexity;
  Curation curation;
  Review review;  // Empty for plain lists of words.
  std::optional<ConfusionMatrix>
      tags;  // On rank 0, if the model has categories and the text has marks for them.

  /// The fifth of the shown topics with the lowest NPMI, but at most ten. The weakest comes first.
  std::vector<std::size_t> weakest_few() const;
};

/// Collective. Scores a model on the text of `input`, and points out topics to merge or hide.
Evaluation run_evaluation(const TopicModel& model, const Input& input, Workers workers, Messages& messages);
/// Collective. The same for another tool's topics, which are lists of words in a file.
Evaluation evaluate_word_lists(const Input& input, Workers workers, Messages& messages);
/// Collective. Only the scores, on text from `load_held_out`.
Evaluation evaluate_model(const TopicModel& model, const Corpus& text, const Options& options,
                          Workers workers);

Json measures_json(const Coherence& scores);
Json measures_json(const Evaluation& evaluation);

/// The topics' numbers, from the lowest NPMI to the highest.
std::vector<std::size_t> weakest_first(std::span<const Coherence> scores);

}  // namespace adlda
