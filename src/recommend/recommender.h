#pragma once

#include <map>
#include <mutex>
#include <shared_mutex>

#include "base/fork_gate.h"
#include "base/plain_id.h"
#include "recommend/changes.h"
#include "recommend/clicks/ranker.h"
#include "recommend/lists.h"

namespace adlda {

/// A model with the analyzer for all posts and queries that are matched under it.
struct MatchingModel {
  /// Topics have only a small weight in a score, so Gibbs inference, if it is chosen, makes few sweeps.
  static InferenceSettings default_inference() { return {.schedule = schedule_of(quick_inference_sweeps)}; }

  MatchingModel(std::shared_ptr<const TopicModel> shared, const InferenceSettings& inference)
      : topics(std::move(shared)), analyzer(*topics, inference) {}

  std::shared_ptr<const TopicModel> topics;
  Analyzer analyzer;
};

/// The candidates and the clicks in memory, as lists are made from them. Several threads may query it while
/// one changes it. Its lists depend only on what it holds, not on what it once held.
class Recommender {
 public:
  /// `half_life` is in days. With one, no posts may be added later.
  Recommender(std::shared_ptr<const MatchingModel> model, Changes contents, const Blend& blend,
              ThreadPool& threads, std::optional<double> half_life = {});

  const std::shared_ptr<const MatchingModel>& model() const { return model_; }

  /// Queries wait for this, which takes a time in proportion to the changes. A blend with another half-life
  /// of popularity ranks all items again.
  void apply(Changes changes, const Blend& blend, ThreadPool& threads);
  /// Whether a new one with the same contents would be markedly quicker or smaller.
  bool is_worn() const;

  /// Read access to a consistent state. Changes and forks wait until it is destroyed.
  struct View {
    ForkBarrier barrier;
    std::shared_lock<std::shared_mutex> lock;
    const Candidates& candidates;
    const Vocabulary& users;  // In the order of their first clicks. Some may have none left.
    const Clicks& clicks;
    const Blend& blend;

    std::optional<UserId> find_user(std::string_view id) const;
    std::optional<ItemId> find_item(std::string_view id) const {
      return candidates.find(Digest(plain_id(id)));
    }
    std::unordered_set<ItemId> find_items(std::span<const std::string> ids) const;
    /// The arguments must outlive the result.
    ResolvedQuery resolve(const ListQuery& query, const ListRules& rules) const {
      return {candidates, clicks, find_user(query.id), query, blend.own_half_life, rules};
    }
    /// Whether the clicks have a say in this query's list. If not, its text alone decides.
    bool uses_clicks(const ListQuery& query, const ResolvedQuery& resolved) const;
    std::vector<Match> recommend(const ListQuery& query, const ListRules& rules) const;
  };
  View view() const;

 private:
  std::shared_lock<std::shared_mutex> lock_for_reading() const;
  void remove(Changes& changes);
  void add_clicks(ClickBatch batch, std::span<const std::pair<ItemId, Digest>> arrived);

  std::shared_ptr<const MatchingModel> model_;
  /// A writer holds this while it waits for `mutex_`, which keeps new views out. Otherwise a steady stream of
  /// queries could keep the writer waiting forever.
  mutable std::mutex turnstile_;
  mutable std::shared_mutex mutex_;
  Candidates candidates_;
  Vocabulary users_;
  Clicks clicks_;
  /// The clicks on items that have no candidate, because their posts are hidden or still to come. The key is
  /// the digest of the item's id.
  std::map<std::string, std::vector<NumberedClick>, std::less<>> waiting_;
  std::size_t num_removed_clicks_ = 0;
  Blend blend_;
};

}  // namespace adlda
