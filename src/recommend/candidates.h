#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "base/thread_pool.h"
#include "recommend/bound_index.h"
#include "recommend/digest.h"
#include "recommend/duplicate_chains.h"
#include "recommend/packed_posts.h"
#include "recommend/profiles.h"

namespace adlda {

/// The posts, or groups of posts, that can be recommended: one candidate for each item. They are in the order
/// of their last posts, which breaks ties between scores.
///
/// Changes are cheap because they leave the other candidates alone. Only `build` makes an
/// inverted index. Later candidates stay outside it, so every search scores them, and a removed one is only
/// marked. The owner makes a new object once `is_worn`.
class Candidates {
 public:
  /// `model` must outlive this object. `half_life` is in days, and allows only one call of `add`.
  Candidates(const TopicModel& model, std::optional<double> half_life) : profiler_(model, half_life) {}

  /// Each post joins those that have its name. Returns the items that had none before, perhaps repeatedly.
  std::vector<std::pair<ItemId, Digest>> add(std::vector<PackedPosts> posts, ThreadPool& threads);
  /// Call this once, after the first `add` and before any search. It runs `meanwhile` on one of the threads,
  /// which may call `find`.
  void build(ThreadPool& threads, const std::function<void()>& meanwhile);
  /// Removes the item's posts that have these records, which are sorted. The item may be left with none. Call
  /// `add` before reading, since that profiles what is left.
  void remove(ItemId item, std::span<const std::uint64_t> records);
  /// Whether so much has changed that searches have slowed, that much memory holds what was removed, or that
  /// ties may be broken in another way than by a new object.
  bool is_worn() const;

  const Profiler& profiler() const { return profiler_; }
  /// The number of candidates, including those removed or replaced.
  std::size_t size() const { return entries_.size(); }
  CandidateId end_id() const { return entries_.end_id(); }
  bool is_live(CandidateId candidate) const { return of_item_[entries_[candidate].item] == candidate; }
  std::span<const ProfileFeature> operator[](CandidateId candidate) const {
    return {features_.data() + starts_[to_index(candidate)],
            features_.data() + starts_[to_index(candidate) + 1]};
  }
  /// Starts loading the candidate's profile, so that the cache misses of several overlap.
  void prefetch(CandidateId candidate) const {
    const std::span<const ProfileFeature> features = (*this)[candidate];
    for (std::size_t at = 0; at < features.size(); at += cache_line / sizeof(ProfileFeature))
      __builtin_prefetch(&features[at]);
  }
  // The next three are only for live candidates.
  std::vector<AnalyzedPost> posts(CandidateId candidate) const { return posts_[candidate].unpack(); }
  std::string_view name(CandidateId candidate) const { return posts_[candidate].name(); }
  /// An excerpt of the candidate's latest post, if the posts came with excerpts.
  std::string excerpt(CandidateId candidate) const;
  std::optional<Instant> time(CandidateId candidate) const { return times_[candidate]; }
  /// The factor by which the candidate's age reduces its score.
  double freshness(CandidateId candidate) const { return entries_[candidate].freshness; }
  /// The candidate's largest topic, or the number of topics if it has none.
  TopicId main_topic(CandidateId candidate) const { return entries_[candidate].main_topic; }

  /// A hash of the person whom a candidate must not be offered to: its group, or else its post's author. It
  /// is 0 for a candidate that has neither.
  std::uint32_t owner(CandidateId candidate) const { return entries_[candidate].owner; }
  static std::uint32_t owner_named(std::string_view id);

  ItemId item_of(CandidateId candidate) const { return entries_[candidate].item; }
  /// The item's live candidate, or `no_candidate` if it has none.
  CandidateId of_item(ItemId item) const { return of_item_[item]; }
  /// Finds the item that has a live candidate, by the digest of its id as `plain_id` normalizes that.
  std::optional<ItemId> find(const Digest& id) const;

  /// The time that ages are measured from: that of the newest candidate, ignoring a few outliers dated far
  /// ahead of the rest. The larger `days` is, the further ahead an outlier must be.
  std::optional<Instant> present(double days) const;

  const DuplicateChains& duplicates() const { return duplicates_; }
  /// It covers only the first `bounds().size()` candidates.
  const BoundIndex& bounds() const { return *bounds_; }

 private:
  struct Entry {
    ItemId item;
    float freshness = 1;
    TopicId main_topic{};
    std::uint32_t owner = 0;
  };

  /// Leaves the item without a candidate, and returns the posts that it had.
  PackedPosts take(ItemId item);
  void append(ItemId item, PackedPosts posts);
  void profile_new_candidates(ThreadPool& threads);
  void chain_duplicates();
  void append_profile(const Profile& profile);

  Profiler profiler_;
  Vocabulary items_;  // Digests, so that no id of a removed post is left.
  IdVector<ItemId, CandidateId> of_item_;
  std::size_t num_removed_ = 0;
  /// The groups that have lost a post and moved to the end, which is not the place of their last one.
  std::unordered_set<ItemId> misplaced_;

  IdVector<CandidateId, Entry> entries_;
  IdVector<CandidateId, PackedPosts> posts_;
  // The next three members do not cover the candidates that are still to be profiled.
  IdVector<CandidateId, std::optional<Instant>> times_;
  AlignedVector<ProfileFeature> features_;
  AlignedVector<std::size_t> starts_{0};

  DuplicateChains duplicates_;
  std::optional<BoundIndex> bounds_;
};

}  // namespace adlda
