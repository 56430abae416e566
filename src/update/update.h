#pragma once

#include "corpus/corpus.h"
#include "counts/merge.h"
#include "model/topic_model.h"
#include "model/trainer.h"

namespace adlda {

/// How an update forgets and holds on. A checkpoint goes on under the rules that it began with.
struct UpdateRules {
  bool adapts_keep = false;    // Whether it forgets less where the new text is small.
  std::size_t new_topics = 0;  // At most.
  /// A small topic's counts guide the sampler as firmly as an average one's, up to so many times their own
  /// weight.
  double max_anchor_weight = 8;
  /// A topic stops forgetting at this share of an average one's counts.
  double least_share_of_average = 0.25;
  /// Where V beta is more than this share of an average topic's counts, small topics are mostly smoothing,
  /// and one large topic takes all. Beta is then lowered.
  double most_smoothing = 0.5;
  bool relearns_alpha = false;
  bool prunes = true;

  bool operator==(const UpdateRules&) const = default;
};

struct UpdateSetup {
  UpdateRules rules;
  double keep;
  double given_alpha;  // 0 if there is none.
  std::uint64_t earlier_fingerprint;
  std::uint64_t seed;
};

/// What an earlier model gives to training on new text, and the model that the two make. docs/updates.md
/// gives the rules and their reasons.
class Update {
 public:
  /// `corpus` has all of `earlier`'s words, and must outlive this. `earlier` need not.
  Update(const TopicModel& earlier, const Corpus& corpus, const UpdateSetup& setup);

  /// Whole once the new topics are known.
  Lineage lineage() const;
  /// Whether the earlier model's last update had this very text.
  bool repeats_text() const {
    return !lineage_.history.empty() && lineage_.history.back().text_hash == corpus_.totals.text_hash;
  }
  /// About the most that it will take beyond what it has now.
  std::uint64_t memory_needed(bool has_whole_counts) const;

  /// Sets the priors of `setup` that the options leave open.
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
  UpdateSetup setup_;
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
