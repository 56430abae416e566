#pragma once

#include <string>
#include <vector>

#include "recommend/bound_index.h"
#include "recommend/duplicate_chains.h"
#include "recommend/profiles.h"

namespace adlda {

/// An id, by its place in `Candidates::items`. It stays when its post is replaced or others are removed.
using Item = std::uint32_t;

/// The posts, or groups of posts, that can be recommended. After any change, `refresh` before reading.
///
/// A change touches only its own candidate: a new one is profiled under the word weights as they are, and
/// searched without the bounds, and a removed one is only marked. Once a sixteenth has changed, all is made
/// anew.
class Candidates {
 public:
  static constexpr std::uint32_t none = DuplicateChains::none;

  /// `model` must outlive it.
  explicit Candidates(const TopicModel& model) : profiler_(model, {}) {}

  /// Each takes the place of an older post with its id, or joins its group. Returns each one's item.
  std::vector<Item> add(std::vector<Bytes> posts);
  void remove(Item item);
  void refresh();
  /// Makes all anew, with the words weighted by the candidates as they are now. `half_life` is in days.
  void rebuild(std::optional<double> half_life = {});

  // In frames. The half-life is not stored.
  void write(const std::function<void(Bytes& frame)>& write_if_full, Bytes& frame) const;
  void read(const std::function<ByteReader&()>& in);

  const Profiler& profiler() const { return profiler_; }
  /// Removed ones included.
  std::size_t size() const { return entries_.size(); }
  bool is_live(std::size_t index) const { return first_of_item_[entries_[index].item] <= index; }
  std::span<const ProfileFeature> operator[](std::size_t index) const {
    return {features_.data() + starts_[index], features_.data() + starts_[index + 1]};
  }
  std::vector<AnalyzedPost> posts(std::size_t index) const { return posts_in(posts_[index]); }
  std::string_view id(std::size_t index) const;
  /// An excerpt of its latest post.
  std::string_view excerpt(std::size_t index) const;
  std::optional<Instant> time(std::size_t index) const { return times_[index]; }
  /// The factor by which its age reduces its score.
  double freshness(std::size_t index) const { return entries_[index].freshness; }
  /// Its largest topic, or K if it has none.
  TopicId main_topic(std::size_t index) const { return entries_[index].main_topic; }

  /// The ids by `plain_id`, removed ones included.
  const Vocabulary& items() const { return items_; }
  Item item_of(std::size_t index) const { return entries_[index].item; }
  /// The item's first candidate, or `none`.
  std::uint32_t of_item(Item item) const { return first_of_item_[item]; }
  /// The item, if it has a candidate.
  std::optional<Item> find(std::string_view plain) const;

  /// The latest time, but for a few that lie far ahead of the rest by the measure of `days`.
  std::optional<Instant> present(double days) const;

  /// These cover the first `bounds().size()` candidates.
  const DuplicateChains& duplicates() const { return *duplicates_; }
  const BoundIndex& bounds() const { return *bounds_; }

 private:
  struct Entry {
    Item item;
    float freshness = 1;
    TopicId main_topic{};
  };

  Item item_named(std::string_view id);
  void append_profile(std::span<const ProfileFeature> features, std::optional<Instant> time);
  void profile_the_new();
  void make_bounds();

  Profiler profiler_;
  Vocabulary items_;
  std::vector<std::uint32_t> first_of_item_;  // Its earlier candidates were replaced.
  std::size_t num_changes_ = 0;               // Since all was made anew.

  std::vector<Entry> entries_;
  std::vector<Bytes> posts_;
  // These three lack the candidates that were added since `refresh`.
  std::vector<std::optional<Instant>> times_;
  std::vector<ProfileFeature> features_;
  std::vector<std::size_t> starts_{0};

  std::optional<DuplicateChains> duplicates_;
  std::optional<BoundIndex> bounds_;
};

}  // namespace adlda
