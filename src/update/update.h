#pragma once

#include "corpus/corpus.h"
#include "counts/merge.h"
#include "model/topic_model.h"
#include "model/trainer.h"

namespace adlda {

/// How an update forgets old counts and keeps topics stable. A resumed run keeps its original rules.
struct UpdateRules {
  bool adapts_keep = false;    // Whether it forgets less where the new text is small.
  std::size_t new_topics = 0;  // At most.
  /// In the word prior, a small topic's counts are scaled towards the average by at most this factor.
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

/// Continues an earlier model on new text: it turns the earlier counts into a prior for the trainer, then
/// combines them with the trainer's counts. docs/updates.md gives the rules and their reasons.
class Update {
 public:
  /// `corpus` has all of `earlier`'s words, and must outlive this. `earlier` need not.
  Update(const TopicModel& earlier, const Corpus& corpus, const UpdateSetup& setup);

  /// Complete only once the new topics are known.
  Lineage lineage() const;
  /// Whether the earlier model's last update had this very text.
  bool repeats_text() const {
    return !lineage_.history.empty() && lineage_.history.back().text_hash == corpus_.totals.text_hash;
  }
  /// An estimate of the further bytes that it will need at its peak.
  std::uint64_t memory_needed(bool has_whole_counts) const;

  /// Sets the priors of `setup` that the options leave open.
  void inherit_priors(const Priors& earlier, TrainerSetup& setup) const;
  /// Collective. Adds to `setup` a topic for each subject of the text that no earlier topic covers.
  void add_new_topics(TrainerSetup& setup, MergeMethod method, Workers workers);
  /// What `add_new_topics` found, for a checkpoint.
  void save(Bytes& out) const;
  void restore(std::string_view saved);
  /// Sets `setup`'s word prior and warm start, which this object owns.
  void guide(TrainerSetup& setup);

  /// Visits `trainer`'s counts plus the kept share of the earlier ones.
  void for_each_row(const Trainer& trainer, const RowVisitor& visit) const;
  /// The final model: `head` with the combined counts, pruned.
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
  ModelCounts found_;  // The initial counts of the new topics.
  ModelCounts word_prior_;
  ModelCounts warm_start_;
};

}  // namespace adlda
