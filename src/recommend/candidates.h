#pragma once

#include <string>
#include <vector>

#include "recommend/bound_index.h"
#include "recommend/duplicate_chains.h"
#include "recommend/profiles.h"

namespace adlda {

/// The profiles that can be recommended, packed and indexed.
class Candidates {
 public:
  /// `profiler` has learned from all of `groups`' posts, which have at most `most_features` words and topics.
  Candidates(PostGroups& groups, const Profiler& profiler, std::size_t most_features);

  std::size_t size() const { return freshness_.size(); }
  std::span<const Feature> operator[](std::size_t index) const {
    return {features_.data() + starts_[index], features_.data() + starts_[index + 1]};
  }
  std::string_view id(std::size_t index) const { return label(index).string(); }
  /// An excerpt of its latest post.
  std::string_view excerpt(std::size_t index) const;
  /// The factor by which its age reduces its score.
  double freshness(std::size_t index) const { return freshness_[index]; }
  /// Its largest topic, or K if it has none.
  TopicId main_topic(std::size_t index) const { return main_topics_[index]; }
  std::size_t of_record(std::uint64_t record) const {
    return record < of_record_.size() ? of_record_[record] : DuplicateChains::none;
  }

  /// How many have an outlying future date. They are treated as being as new as the newest of the rest.
  std::size_t num_ahead() const { return num_ahead_; }
  /// How many have the id of an earlier one.
  std::size_t count_repeated_ids() const;

  const DuplicateChains& duplicates() const { return *duplicates_; }
  const BoundIndex& bounds() const { return *bounds_; }

 private:
  void pack(PostGroups& groups, const Profiler& profiler);
  ByteReader label(std::size_t index) const {
    return ByteReader(std::string_view(labels_).substr(label_starts_[index]));
  }

  std::size_t num_ahead_ = 0;
  std::vector<Feature> features_;
  std::vector<std::size_t> starts_{0};
  Bytes labels_;
  std::vector<std::size_t> label_starts_;
  std::vector<float> freshness_;
  std::vector<TopicId> main_topics_;
  std::vector<std::uint32_t> of_record_;
  std::optional<DuplicateChains> duplicates_;
  std::optional<BoundIndex> bounds_;
};

}  // namespace adlda
