#include "base/stopwatch.h"
#include "cli/command.h"

namespace adlda {
namespace {

/// Bytes sent per second. The array doubles until one allreduce takes long enough to time.
double allreduce_bandwidth(Communicator& ranks) {
  for (std::size_t count = 1 << 16;; count *= 2) {
    std::vector<std::int32_t> values(count);
    any_rank(ranks, false);  // A barrier.
    const std::uint64_t before = ranks.bytes_sent();
    const Stopwatch clock;
    ranks.allreduce_sum(values);
    const double bandwidth = static_cast<double>(ranks.bytes_sent() - before) / clock.seconds();
    if (any_rank(ranks, clock.seconds() > 0.4 || count >= 1 << 23)) return bandwidth;
  }
}

std::vector<std::string> advise(const Cluster& cluster, const std::vector<Bytes>& builds) {
  std::vector<std::string> advice = cluster.crowding();
  const std::vector<RankInfo>& ranks = cluster.ranks();
  const RankInfo& root = ranks[0];
  for (std::size_t index = 0; index < ranks.size(); ++index) {
    const RankInfo& rank = ranks[index];
    const auto say = [&](const std::string& finding) {
      advice.push_back(fmt::format("rank {} on {} {}", index, rank.host, finding));
    };
    if (builds[index] != builds[0])
      say("runs another build than rank 0, so training will refuse it; install the same on every host");
    if (rank.simd == cluster.common_simd() &&
        rank.simd != std::ranges::max(ranks, {}, &RankInfo::simd).simd) {
      say(fmt::format("has only {}, so all ranks will use that", name_of(rank.simd)));
    }
    if (rank.threads != root.threads)
      say("has another number of threads than rank 0; all ranks get equal work, so the slowest sets the "
          "pace");
    if (rank.memory < 1e9) say("has under 1 GB of memory available; stop other programs there");
    const auto neighbours = static_cast<std::size_t>(std::ranges::count(ranks, rank.host, &RankInfo::host));
    if (rank.cores.size() * neighbours < rank.host_cores) {
      say(fmt::format(
          "is pinned to {} of the host's {} cores, and others stay idle; pass --bind-to none to mpirun",
          rank.cores.size(), rank.host_cores));
    }
  }
  return advice;
}

/// With this many posts a thread, 64 threads train about 25 times as fast as one core. docs/benchmarks.md has
/// the estimates, which end at that many threads.
constexpr std::uint64_t posts_per_thread = 15'000;
constexpr std::size_t most_threads_estimated = 64;

std::string suitable_corpus(const Cluster& cluster) {
  const std::size_t threads = cluster.total_threads();
  std::string text = threads > most_threads_estimated
                         ? fmt::format(
                               "\nMore than {} threads have not been measured. Expect little from them below "
                               "ten million posts.\n",
                               most_threads_estimated)
                         : fmt::format("\nA corpus of {} short posts or more makes good use of {}.\n",
                                       with_commas(posts_per_thread * threads), counted(threads, "thread"));
  if (std::ranges::count(cluster.ranks(), cluster.ranks()[0].host, &RankInfo::host) > 1)
    text += "One rank a host, with a thread for each core, would be faster and need less memory.\n";
  return text;
}

}  // namespace

void doctor_main(Context& context) {
  Communicator& ranks = context.workers.ranks;
  const std::vector<Bytes> builds = ranks.all_gather(build_name());
  std::string text =
      fmt::format("rank  {:<16} {:<28} cores  threads    memory  instructions\n", "host", "version");
  for (std::size_t index = 0; index < ranks.size(); ++index) {
    const RankInfo& rank = context.cluster.ranks()[index];
    text += fmt::format("{:4}  {:<16} {:<28} {:5}  {:7}  {:>8}  {}\n", index, rank.host, builds[index],
                        rank.core_budget, rank.threads, as_size(static_cast<double>(rank.memory)),
                        name_of(rank.simd));
  }
  std::vector<std::string> advice = advise(context.cluster, builds);
  if (ranks.size() > 1) {
    const double bandwidth = allreduce_bandwidth(ranks);
    text += fmt::format("\nallreduce bandwidth: {}/s ({:.0f} Mbit/s) for each rank\n", as_size(bandwidth),
                        bandwidth * 8e-6);
    if (bandwidth < 25e6) {
      advice.emplace_back(
          "the network is slow, so merging will take much of each sweep; run one rank on each host, and "
          "choose the fastest interface with --mca btl_tcp_if_include NET");
    }
  } else {
    text +=
        "\nallreduce bandwidth: not measured on one rank; start this command with mpirun to check a "
        "cluster\n";
  }
  text += suitable_corpus(context.cluster);
  text +=
      advice.empty() ? "\nNothing is wrong.\n" : fmt::format("\nAdvice:\n- {}\n", fmt::join(advice, "\n- "));
  context.console.result(spell_options(text, as_flag));  // The advice may name options.
  if (std::ranges::count(builds, builds[0]) != std::ssize(builds)) context.exit_status = exit_bad_input;
}

}  // namespace adlda
