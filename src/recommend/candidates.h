#pragma once

#include <string>
#include <vector>

#include "recommend/bound_index.h"
#include "recommend/duplicate_chains.h"
#include "recommend/packed_posts.h"
#include "recommend/profiles.h"

namespace adlda {

/// The posts, or groups of posts, that can be recommended. After any change, call `refresh` before reading.
///
/// Changes are cheap because they leave the other candidates alone. A new candidate is profiled with the
/// current IDF and stays outside the inverted index, so every search scores it. A removed candidate is only
/// marked as removed. Once more than a sixteenth of the candidates have changed, `refresh` rebuilds
/// everything.
class Candidates {
 public:
  /// `model` must outlive this object.
  explicit Candidates(const TopicModel& model) : profiler_(model, {}) {}

  /// Adds the posts, and returns the item of each. A post with a group joins that group. Any other post
  /// replaces those that earlier calls added under its id. A hidden post gets an item but is not added.
  std::vector<ItemId> add(PostBatch posts);
  void remove(ItemId item);
  /// Profiles the new candidates. It calls `rebuild` instead if much has changed, or if there are so few
  /// candidates that rebuilding is cheap.
  void refresh();
  /// Drops the removed candidates, counts the IDF again, and recomputes all profiles and the inverted index.
  /// `half_life` is in days.
  void rebuild(std::optional<double> half_life = {});

  // These save and restore the candidates as frames of an index file. The half-life is not stored.
  void write(const std::function<void(Bytes& frame)>& write_if_full, Bytes& frame) const;
  void read(const std::function<ByteReader&()>& in);

  const Profiler& profiler() const { return profiler_; }
  /// The number of candidates, including those removed or replaced since the last rebuild.
  std::size_t size() const { return entries_.size(); }
  CandidateId end_id() const { return entries_.end_id(); }
  bool is_live(CandidateId candidate) const { return first_of_item_[entries_[candidate].item] <= candidate; }
  std::span<const ProfileFeature> operator[](CandidateId candidate) const {
    return {features_.data() + starts_[to_index(candidate)],
            features_.data() + starts_[to_index(candidate) + 1]};
  }
  std::vector<AnalyzedPost> posts(CandidateId candidate) const { return posts_[candidate].unpack(); }
  std::string_view name(CandidateId candidate) const { return posts_[candidate].name(); }
  /// An excerpt of the candidate's latest post.
  std::string excerpt(CandidateId candidate) const;
  std::optional<Instant> time(CandidateId candidate) const { return times_[candidate]; }
  /// The factor by which the candidate's age reduces its score.
  double freshness(CandidateId candidate) const { return entries_[candidate].freshness; }
  /// The candidate's largest topic, or the number of topics if it has none.
  TopicId main_topic(CandidateId candidate) const { return entries_[candidate].main_topic; }

  /// The items' ids as `plain_id` normalizes them, including those of removed items.
  const Vocabulary& items() const { return items_; }
  ItemId item_of(CandidateId candidate) const { return entries_[candidate].item; }
  /// The item's first live candidate, or `no_candidate` if it has none.
  CandidateId of_item(ItemId item) const { return first_of_item_[item]; }
  /// Finds the item with this id, provided that it has a live candidate. The id must have been normalized by
  /// `plain_id`.
  std::optional<ItemId> find(std::string_view plain) const;

  /// The time that ages are measured from: that of the newest candidate, ignoring a few outliers dated far
  /// ahead of the rest. The larger `days` is, the further ahead an outlier must be.
  std::optional<Instant> present(double days) const;

  /// The duplicate chains and the inverted index cover only the first `bounds().size()` candidates. The rest
  /// were added after those were built.
  const DuplicateChains& duplicates() const { return *duplicates_; }
  const BoundIndex& bounds() const { return *bounds_; }

 private:
  struct Entry {
    ItemId item;
    float freshness = 1;
    TopicId main_topic{};
  };

  ItemId item_named(std::string_view id);
  void append_profile(std::span<const ProfileFeature> features, std::optional<Instant> time);
  void profile_new_candidates();
  void make_bounds();

  Profiler profiler_;
  Vocabulary items_;
  /// Each item's first live candidate. Any candidates of the item before that one have been replaced.
  IdVector<ItemId, CandidateId> first_of_item_;
  std::size_t num_changes_ = 0;  // The number of additions and removals since the last rebuild.

  IdVector<CandidateId, Entry> entries_;
  IdVector<CandidateId, PackedPosts> posts_;
  // The next three members do not yet cover the candidates added since the last `refresh`.
  IdVector<CandidateId, std::optional<Instant>> times_;
  std::vector<ProfileFeature> features_;
  std::vector<std::size_t> starts_{0};

  std::optional<DuplicateChains> duplicates_;
  std::optional<BoundIndex> bounds_;
};

}  // namespace adlda
