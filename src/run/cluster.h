#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/communicator.h"
#include "train/settings.h"

namespace adlda {

struct RankInfo {
  std::string host;
  std::vector<int> cores;   // The cores in its affinity mask.
  std::size_t core_budget;  // The cores that its container's quota allows.
  std::size_t host_cores;
  std::uint64_t memory;  // Available.
  Simd simd;             // The best that it has.
  std::size_t threads;   // As asked for, or else its share of its cores.
};

/// What all ranks know of each other.
class Cluster {
 public:
  /// Collective. `threads` is what this rank was asked to use.
  Cluster(Communicator& ranks, std::optional<std::size_t> threads);

  const std::vector<RankInfo>& ranks() const { return ranks_; }
  std::size_t total_threads() const;
  /// The best instruction set that all ranks have.
  Simd common_simd() const;
  Resources resources() const { return {total_threads(), common_simd()}; }
  /// "3 hosts (a, b, c), 6 ranks, 12 threads"
  std::string describe() const;
  /// A warning, with its remedy, for each host on which threads would share a core.
  std::vector<std::string> crowding() const;

 private:
  /// The rank's cores, each divided among the ranks that may run on it.
  double share_of_cores(const RankInfo& rank) const;

  std::vector<RankInfo> ranks_;
};

}  // namespace adlda
