#pragma once

#include "counts/merge.h"
#include "model/trainer.h"
#include "train/settings.h"

namespace adlda {

/// What an earlier model gives to training on new text, and the model that the two make. docs/updates.md
/// gives the rules and their reasons.
class Update {
 public:
  /// `corpus` has all of `earlier`'s words, and must outlive this. `earlier` need not.
  Update(const TopicModel& earlier, const Corpus& corpus, const RunSettings& settings);

  /// Whole once the new topics are known.
  Lineage lineage() const;
  /// Whether the earlier model's last update had this very text.
  bool repeats_text() const {
    return !lineage_.history.empty() && lineage_.history.back().text_hash == corpus_.totals.text_hash;
  }
  /// About the most that it will take beyond what it has now.
  std::uint64_t memory_needed(bool has_whole_counts) const;

  /// Sets the priors of `setup` that the flags leave open.
  void inherit_priors(const Priors& earlier, TrainerSetup& setup) const;
  /// Collective. Adds to `setup` a topic for each thing in the text that no earlier topic covers.
  void add_new_topics(TrainerSetup& setup, MergeMethod method, Workers workers);
  /// What `add_new_topics` found, for a checkpoint.
  void save(Bytes& out) const;
  void restore(std::string_view saved);
  /// Points `setup` at its word prior and its warm start, which live here.
  void guide(TrainerSetup& setup);

  /// `trainer`'s counts and those that stay.
  void for_each_row(const Trainer& trainer, const RowVisitor& visit) const;
  /// `head` with those counts, less what no longer matters.
  TopicModel finish(TopicModel head, const Trainer& trainer) const;

 private:
  double beta_from(double earlier) const;
  std::vector<double> anchor_weights() const;
  std::vector<double> carried_weights(std::span<const double> latest_tokens) const;

  const Corpus& corpus_;
  RunSettings settings_;
  Lineage lineage_;
  ModelCounts earlier_;  // By the corpus's word ids.
  std::vector<double> earlier_shares_;
  std::vector<std::uint64_t> own_frequencies_;  // By word: the documents of the new text that have it.
  double earlier_tokens_;
  double keep_;
  ModelCounts found_;  // The first counts of the new topics.
  ModelCounts word_prior_;
  ModelCounts warm_start_;
};

}  // namespace adlda
