#pragma once

#include <string>

#include "corpus/corpus.h"
#include "counts/merge.h"
#include "model/curation.h"
#include "model/trainer.h"

namespace adlda {

std::vector<std::string> seed_words(const Curation& seeds);

/// Gives the topics of `curation` the names and words of `seeds`, as the corpus spells them. Warns of words
/// that it lacks, and refuses a category with none.
void adopt_seeds(const Curation& seeds, const Corpus& corpus, Curation& curation, Messages& messages);

/// Collective. The word prior of `setup`, plus the words of the documents that have a topic's seeds. The
/// seeds alone would be too few to hold it.
ModelCounts seeded_prior(const Curation& curation, const Corpus& corpus, const TrainerSetup& setup,
                         MergeMethod method, Workers workers);

}  // namespace adlda
