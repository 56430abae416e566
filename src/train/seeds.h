#pragma once

#include <string>

#include "adlda/options.h"
#include "base/communicator.h"
#include "corpus/corpus.h"
#include "counts/merge.h"
#include "model/curation.h"
#include "model/trainer.h"

namespace adlda {

/// By topic, the words that steer it.
using SeedWords = std::map<std::size_t, std::vector<std::string>>;

/// What a user's seeds, and an earlier model's merges, ask of training.
struct TopicConstraints {
  static TopicConstraints of(const Curation& curation);

  SeedWords seeds{};
  std::vector<TopicId> closed_topics{};  // These get no documents.
};

/// Categories that a program gives, for the topics from 0. Each must have a name and a word.
Curation seeds_of(std::span<const SeededCategory> categories);

std::vector<std::string> seed_words(const Curation& seeds);

/// Gives the topics of `curation` the names and words of `seeds`, as the corpus with these `words` spells
/// them. Warns of words that it lacks, and refuses a category with none.
void adopt_seeds(const Curation& seeds, const TokenizerSettings& tokenizer, const Vocabulary& words,
                 Curation& curation, Messages& messages);

/// Collective. The word prior of `setup`, plus the words of the documents that have a topic's seeds. The
/// seeds alone would be too few to hold it.
ModelCounts seeded_prior(const SeedWords& words, const Corpus& corpus, const TrainerSetup& setup,
                         MergeMethod method, Workers workers);

/// Collective. The categories for the topics from 0, with their words as they were typed: lines of `name:
/// word word`, YAML's lists under names, or a JSON object of lists.
Curation read_seeds(const std::string& path, const std::string& encoding, FileGuard& guard,
                    Communicator& ranks);

}  // namespace adlda
