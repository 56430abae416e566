#pragma once

#include <set>

#include "recommend/index/index_files.h"
#include "recommend/index/replica.h"

namespace adlda {

/// What the manual calls an index: a store, and a replica of it in memory from which lists are made. Any
/// threads may use it at once.
///
/// Small changes are applied to the replica as they come. All slow work, which is loading, rebuilding and
/// learning, is done on another replica that no query uses, and that then takes the place of the first.
class LiveIndex {
 public:
  /// An empty index in memory.
  static std::shared_ptr<LiveIndex> create(std::shared_ptr<const TopicModel> model);
  /// Changes go to the file. One in an earlier format is converted at the first of them.
  static std::shared_ptr<LiveIndex> open(const std::filesystem::path& path, const IndexSettings& settings);
  /// A copy of the file in memory.
  static std::shared_ptr<LiveIndex> load(const std::filesystem::path& path, const IndexSettings& settings);
  /// The replica is made at the first query, so a program that only writes needs no memory for it.
  explicit LiveIndex(std::shared_ptr<Store> store) : store_(std::move(store)) {}

  std::shared_ptr<Store> store();
  /// Has every change whose call had returned, in any process, when this was called. The one exception is a
  /// large index's new model or blend, which come into use once they are loaded.
  std::shared_ptr<const Recommender> recommender() { return current().recommender; }
  /// The same with the state that it has reached.
  Replica current();

  /// What to do when an update doubles the clicks.
  enum class Learning {
    automatic,  // The call learns if the index is small or the update is large. Otherwise the background
                // does.
    none        // For a caller who will call `learn`.
  };
  UpdateOutcome write(IndexUpdate update, ThreadPool& threads, Messages& messages,
                      Learning learning = Learning::automatic);
  /// Learns the blend now, even if it was fixed.
  void learn(ThreadPool& threads, Messages& messages);

  /// Throws InputError if that would lose what others have added to an index at `path`.
  void save(const std::filesystem::path& path, FileGuard& guard);

 private:
  class OwnChange;

  std::shared_ptr<Store> writable_store();
  Replica known();
  bool has_unseen_changes(const Replica& replica, Store::Revision revision);
  /// Returns false if the replica could not follow, and must be loaded.
  bool follow();
  /// Loads a new replica, unless `is_needed` is false of the one in use by the time that it is this call's
  /// turn.
  void reload(ThreadPool& threads, const std::function<bool(const Replica&)>& is_needed);
  /// Brings `fresh` up to date and puts it into use. Returns false if it could not follow.
  bool install(Replica fresh);
  void renew_in_background();
  void catch_up_after_writing(ThreadPool& threads, bool waits_for_model);
  void learn_in_background();
  void learn_on_copy(ThreadPool& threads, Messages& messages, bool overrides_fixed);

  // A thread takes these in this order.
  std::mutex reloading_;
  std::mutex following_;
  std::mutex mutex_;  // For the next five members. It is never held for long.
  std::shared_ptr<Store> store_;
  std::optional<std::filesystem::path> unconverted_;  // If `store_` is a copy of a file in an earlier format.
  Replica replica_;
  /// The revisions that calls on this object are writing. Queries need not see them until those calls return.
  std::multiset<std::int64_t> unreturned_;
  std::exception_ptr background_error_;

  std::optional<Store::Revision> origin_;  // Of the file that `load` copied.
  std::atomic<bool> is_due_to_learn_ = false;

  // These come last, so that their work has ended before the rest is destroyed.
  BackgroundTask renewal_;
  BackgroundTask learner_;
};

}  // namespace adlda
