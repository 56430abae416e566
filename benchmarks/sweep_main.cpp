// The time of a sweep and of its merge, in a few seconds, for work on the sampler.
// usage: sweep_benchmark CORPUS [TOPICS [SHARDS [THREADS]]]
#include <fmt/format.h>

#include "jobs/training.h"

namespace adlda {
namespace {

/// The first sweeps are slower, since the counts are still dense.
constexpr std::uint64_t warm_up = 20;
constexpr std::uint64_t timed = 20;

class Timer final : public TrainingObserver {
 public:
  void on_sweep(TrainingSession& session, const SweepReport& report) override {
    if (report.sweep <= warm_up) return;
    sampling_.push_back(report.cost.sample_seconds);
    merging_.push_back(report.cost.merge_seconds);
    if (!report.is_last) return;
    const double scale = 1e9 / session.corpus().totals.tokens;
    fmt::print("ns for each token, the median of {} sweeps: sampling {:.1f}, merging {:.1f}\n", timed,
               scale * median(sampling_), scale * median(merging_));
  }

 private:
  static double median(std::vector<double> seconds) {
    std::ranges::sort(seconds);
    return seconds[seconds.size() / 2];
  }

  std::vector<double> sampling_;
  std::vector<double> merging_;
};

void time_sweeps(std::vector<std::string> words) {
  const std::vector<std::string> defaults{"-", "100", "2", "1"};
  while (words.size() < defaults.size()) words.push_back(defaults[words.size()]);
  Input input;
  input.paths = {words[0]};
  input.add(opt::topics, opt::topics.parse(words[1]));
  input.add(opt::shards, opt::shards.parse(words[2]));
  input.add(opt::threads, opt::threads.parse(words[3]));
  input.set(opt::sweeps, warm_up + timed);
  input.set(opt::alpha, 0.1);
  input.set(opt::beta, 0.01);
  SingleProcess alone;
  const Cluster cluster(alone, input[opt::threads]);
  ThreadPool threads(cluster.total_threads());
  Timer timer;
  Messages silence;
  run_training(input, {}, cluster, {alone, threads}, timer, silence);
}

}  // namespace
}  // namespace adlda

int main(int argc, char** argv) try {
  adlda::time_sweeps({argv + 1, argv + argc});
} catch (const std::exception& error) {
  std::fputs((adlda::spell_options(error.what(), adlda::as_flag) + '\n').c_str(), stderr);
  return 2;
}
