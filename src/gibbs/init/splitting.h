#pragma once

#include <array>
#include <span>

#include "gibbs/init/leave_one_out.h"

namespace adlda {

/// A group is the tokens that one document has in one topic. Groups are listed one after the other as their
/// tokens' words, with repeats side by side, and this bit on each group's last.
constexpr std::uint32_t ends_group = std::uint32_t{1} << 31;

struct Split {
  double gain = 0;
  std::vector<std::uint8_t> sides;  // 0 or 1, for each group.
};

/// Divides a topic's groups in two, by a mixture of two multinomials. One thread's.
class Splitter {
 public:
  Splitter(const LeaveOneOut& measure, std::size_t num_words);

  Split split(std::span<const std::uint32_t> groups, std::uint64_t seed);

 private:
  using Pair = std::array<std::uint32_t, 2>;

  void index(std::span<const std::uint32_t> groups);
  std::span<const std::uint32_t> words_of(std::size_t group) const;
  void count(std::size_t group, std::size_t side, int change);
  double log_count(std::uint32_t count) const;
  double affinity(std::span<const std::uint32_t> words, std::size_t own_side) const;
  void improve(std::span<std::uint8_t> sides, bool weighs_sizes);
  double gain() const;

  const LeaveOneOut& measure_;
  std::vector<float> small_logs_;
  std::vector<std::uint32_t> numbers_;  // By word id: 0 between calls.

  // The words are numbered anew for each topic, so that their counts stay in the cache.
  std::vector<std::uint32_t> words_;
  std::vector<std::size_t> starts_;
  std::vector<Pair> counts_;
  Pair tokens_{};
  Pair groups_{};
};

}  // namespace adlda
