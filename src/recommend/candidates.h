#pragma once

#include <string>
#include <vector>

#include "recommend/bound_index.h"
#include "recommend/duplicate_chains.h"
#include "recommend/packed_posts.h"
#include "recommend/profiles.h"

namespace adlda {

/// The posts, or groups of posts, that can be recommended. After any change, `refresh` before reading.
///
/// A change touches only its own candidate: a new one is profiled under the word weights as they are, and
/// searched without the bounds, and a removed one is only marked. Once a sixteenth has changed, all is made
/// anew.
class Candidates {
 public:
  /// `model` must outlive it.
  explicit Candidates(const TopicModel& model) : profiler_(model, {}) {}

  /// Each takes the place of an older post with its id, or joins its group. Returns each one's item.
  std::vector<ItemId> add(PostBatch posts);
  void remove(ItemId item);
  void refresh();
  /// Makes all anew, with the words weighted by the candidates as they are now. `half_life` is in days.
  void rebuild(std::optional<double> half_life = {});

  // In frames. The half-life is not stored.
  void write(const std::function<void(Bytes& frame)>& write_if_full, Bytes& frame) const;
  void read(const std::function<ByteReader&()>& in);

  const Profiler& profiler() const { return profiler_; }
  /// Removed ones included.
  std::size_t size() const { return entries_.size(); }
  CandidateId end_id() const { return entries_.end_id(); }
  bool is_live(CandidateId candidate) const { return first_of_item_[entries_[candidate].item] <= candidate; }
  std::span<const ProfileFeature> operator[](CandidateId candidate) const {
    return {features_.data() + starts_[to_index(candidate)],
            features_.data() + starts_[to_index(candidate) + 1]};
  }
  std::vector<AnalyzedPost> posts(CandidateId candidate) const { return posts_[candidate].unpack(); }
  std::string_view name(CandidateId candidate) const { return posts_[candidate].name(); }
  /// An excerpt of its latest post.
  std::string excerpt(CandidateId candidate) const;
  std::optional<Instant> time(CandidateId candidate) const { return times_[candidate]; }
  /// The factor by which its age reduces its score.
  double freshness(CandidateId candidate) const { return entries_[candidate].freshness; }
  /// Its largest topic, or K if it has none.
  TopicId main_topic(CandidateId candidate) const { return entries_[candidate].main_topic; }

  /// The ids by `plain_id`, removed ones included.
  const Vocabulary& items() const { return items_; }
  ItemId item_of(CandidateId candidate) const { return entries_[candidate].item; }
  /// The item's first candidate, or `no_candidate`.
  CandidateId of_item(ItemId item) const { return first_of_item_[item]; }
  /// The item, if it has a candidate.
  std::optional<ItemId> find(std::string_view plain) const;

  /// The latest time, but for a few that lie far ahead of the rest by the measure of `days`.
  std::optional<Instant> present(double days) const;

  /// These cover the first `bounds().size()` candidates.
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
  void profile_the_new();
  void make_bounds();

  Profiler profiler_;
  Vocabulary items_;
  IdVector<ItemId, CandidateId> first_of_item_;  // Its earlier candidates were replaced.
  std::size_t num_changes_ = 0;                  // Since all was made anew.

  IdVector<CandidateId, Entry> entries_;
  IdVector<CandidateId, PackedPosts> posts_;
  // These three lack the candidates that were added since `refresh`.
  IdVector<CandidateId, std::optional<Instant>> times_;
  std::vector<ProfileFeature> features_;
  std::vector<std::size_t> starts_{0};

  std::optional<DuplicateChains> duplicates_;
  std::optional<BoundIndex> bounds_;
};

}  // namespace adlda
