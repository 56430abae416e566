#include "run/cluster.h"

#include <fmt/ranges.h>

#include "base/machine.h"
#include "base/strings.h"

namespace adlda {

Cluster::Cluster(Communicator& ranks, std::optional<std::size_t> threads) {
  run_on_all_ranks(ranks, [&] {
    if (ranks.allows_threads() || (threads = threads.value_or(1)) == 1) return;
    throw InputError("this MPI library was built without support for threads",
                     "use one thread for each rank, and a rank for each core");
  });
  Bytes mine;
  put_string(mine, host_name());
  put_array(mine, allowed_cores());
  for (const std::uint64_t figure :
       {core_budget(), std::size_t{std::thread::hardware_concurrency()}, available_memory(),
        static_cast<std::size_t>(supported_simd().back()), threads.value_or(0)}) {
    put_varint(mine, figure);
  }
  for (const Bytes& theirs : ranks.all_gather(mine)) {
    ByteReader in(theirs);
    ranks_.push_back({std::string(in.string()), in.array<int>(), in.varint(), in.varint(), in.varint(),
                      static_cast<Simd>(in.varint()), in.varint()});
  }
  for (RankInfo& rank : ranks_) {
    if (rank.threads == 0)
      rank.threads = std::max<std::size_t>(1, static_cast<std::size_t>(share_of_cores(rank)));
  }
}

double Cluster::share_of_cores(const RankInfo& rank) const {
  std::map<int, int> claims;
  for (const RankInfo& other : ranks_) {
    if (other.host != rank.host) continue;
    for (const int core : other.cores) ++claims[core];
  }
  double share = 0;
  for (const int core : rank.cores) share += 1.0 / claims[core];
  return share * static_cast<double>(rank.core_budget) / static_cast<double>(rank.cores.size()) + 1e-6;
}

std::size_t Cluster::total_threads() const {
  std::size_t total = 0;
  for (const RankInfo& rank : ranks_) total += rank.threads;
  return total;
}

Simd Cluster::common_simd() const { return std::ranges::min_element(ranks_, {}, &RankInfo::simd)->simd; }

std::string Cluster::describe() const {
  std::vector<std::string> hosts;
  for (const RankInfo& rank : ranks_) {
    if (std::ranges::find(hosts, rank.host) == hosts.end()) hosts.push_back(rank.host);
  }
  const std::size_t shown = std::min<std::size_t>(hosts.size(), 8);
  return fmt::format("{} ({}{}), {}, {}", counted(hosts.size(), "host"),
                     fmt::join(std::span(hosts).first(shown), ", "), shown < hosts.size() ? ", ..." : "",
                     counted(ranks_.size(), "rank"), counted(total_threads(), "thread"));
}

std::vector<std::string> Cluster::crowding() const {
  std::map<std::string, std::string> by_host;
  for (std::size_t index = 0; index < ranks_.size(); ++index) {
    const RankInfo& rank = ranks_[index];
    if (static_cast<double>(rank.threads) <= share_of_cores(rank)) continue;
    const bool pinned = rank.cores.size() < std::min(rank.threads, rank.host_cores);
    by_host.emplace(
        rank.host,
        pinned ? fmt::format("rank {} on {} is pinned to {}, which its {} threads share; pass {} to mpirun",
                             index, rank.host, counted(rank.cores.size(), "core"), rank.threads,
                             as_flag("bind-to", "none"))
               : fmt::format("{} runs more threads than it has cores, so some share one; lower {} or its "
                             "number of ranks",
                             rank.host, opt::threads));
  }
  std::vector<std::string> warnings;
  warnings.reserve(by_host.size());
  for (const auto& [host, warning] : by_host) warnings.push_back(warning);
  return warnings;
}

}  // namespace adlda
