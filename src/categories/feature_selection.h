#pragma once

#include "tagger/training_set.h"

namespace adlda {

/// Returns the features that a tagger keeps of `all`, sets their IDF, and renumbers them in the examples. One
/// that only a single post has is left out, as is a pair that only a few have: it would give those posts
/// away, and hardly ever occur again. `vouched_for` lists features that are known to be commoner than that.
Vocabulary select_features(TrainingSet& training, const Vocabulary& all, const Vocabulary& model_words,
                           const Vocabulary& vouched_for);

/// The most features that a tagger with so many categories has.
std::size_t max_features(std::size_t num_categories);

}  // namespace adlda
