#pragma once

#include <memory>

#include "base/choices.h"
#include "corpus/terms.h"
#include "corpus/text_settings.h"
#include "model/curation.h"
#include "model/lineage.h"
#include "model/model_counts.h"
#include "model/priors.h"

namespace adlda {

struct Tagger;

/// A trained model, with all that inference needs.
struct TopicModel {
  Algorithm algorithm = Algorithm::gibbs;
  TextSettings text;
  Lexicon lexicon;
  Priors priors;
  ModelCounts counts;
  /// For a model imported from another tool or trained by a drop-in for it: the flags that tool would store.
  std::string foreign_options{};
  std::optional<Lineage> lineage{};  // Present in updated and edited models.
  Curation curation{};
  double mixture_prior = plain_mixture_prior;
  std::shared_ptr<const Tagger> tagger{};  // Null if the model has no categories.
  Vocabulary hidden_categories{};

  std::size_t num_topics() const { return priors.num_topics(); }

  std::uint64_t fingerprint() const { return fingerprint_of(lexicon.words, counts.rows()); }
  /// Equal for all models that descend from one training run, and so share topic numbers.
  std::uint64_t lineage_id() const { return lineage ? lineage->root : fingerprint(); }

  /// n_k + V beta: what a topic's smoothed counts sum to.
  double topic_mass(TopicId topic) const {
    return counts.topic_totals()[to_index(topic)] + priors.beta * static_cast<double>(lexicon.size());
  }
  /// p(word | topic) = (n_wk + beta) / (n_k + V beta).
  double probability(WordId word, TopicId topic) const {
    return (counts.at(word, topic) + priors.beta) / topic_mass(topic);
  }
  /// Each topic's share of all tokens.
  std::vector<double> topic_shares() const {
    std::vector<double> shares(counts.topic_totals().begin(), counts.topic_totals().end());
    const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share = sum > 0 ? share / sum : 1 / static_cast<double>(shares.size());
    return shares;
  }
};

/// Throws InputError for a model without categories.
inline const Tagger& tagger_of(const TopicModel& model) {
  if (model.tagger) return *model.tagger;
  throw InputError("the model has no categories",
                   "label it with " + option_named("label-column") + " or " + option_named("seeds"));
}

}  // namespace adlda
