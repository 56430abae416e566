#include "train/convergence.h"

#include <algorithm>
#include <cmath>

#include "base/aligned.h"

namespace adlda {
namespace {

// The gain in log-likelihood, in nats a token over `interval` sweeps, below which a run has converged. All
// are empirical. Without split-merge moves in the initialization, topics keep improving slowly for long.
constexpr double deep_min_gain = 0.06;
constexpr double light_min_gain = 0.0065;
/// A smaller corpus has cheap sweeps and a noisy likelihood, so it is given longer.
constexpr double min_gain_per_token = 4e-9;
constexpr double large_corpus = 1e7;
constexpr double fewest_sweeps = 2 * ConvergenceTest::interval;
constexpr double fewest_sweeps_of_smallest = 200;
// For the estimate of the time left, until there is a gain to go by.
constexpr double usual_deep_sweeps = 25;
constexpr double usual_light_sweeps = 120;

}  // namespace

ConvergenceTest::ConvergenceTest(double tokens, bool has_deep_init) {
  const double longer = std::sqrt(std::max(large_corpus / tokens, 1.0));
  min_gain_ = std::min(min_gain_per_token * tokens, has_deep_init ? deep_min_gain : light_min_gain);
  min_sweeps_ = static_cast<std::uint64_t>(std::min(fewest_sweeps * longer, fewest_sweeps_of_smallest));
  usual_sweeps_ =
      static_cast<std::uint64_t>((has_deep_init ? usual_deep_sweeps : usual_light_sweeps) * longer);
}

ConvergenceTest::ConvergenceTest(std::string_view stored) {
  ByteReader in(stored);
  min_gain_ = in.fixed<double>();
  min_sweeps_ = in.varint();
  usual_sweeps_ = in.varint();
  likelihoods_ = in.array<double>();
  if (!(min_gain_ > 0) || min_sweeps_ < 2 * interval) throw MalformedBytes();
}

void ConvergenceTest::write(Bytes& out) const {
  put_fixed(out, min_gain_);
  put_varint(out, min_sweeps_);
  put_varint(out, usual_sweeps_);
  put_array(out, likelihoods_);
}

/// The mean over the last quarter of the run, or the last half where the likelihood is noisy.
double ConvergenceTest::gain() const {
  const bool is_noisy = static_cast<double>(min_sweeps_) > fewest_sweeps;
  const std::size_t looks = std::max<std::size_t>(likelihoods_.size() / (is_noisy ? 2 : 4), 1);
  return (likelihoods_.back() - likelihoods_[likelihoods_.size() - 1 - looks]) / static_cast<double>(looks);
}

std::uint64_t ConvergenceTest::expected_sweeps() const {
  if (likelihoods_.size() < 2) return usual_sweeps_;
  if (has_converged()) return sweeps();
  constexpr double power = 1.4;  // Gains shrink about as this power of the sweep.
  constexpr double max_ratio = 1e6;
  const double ratio = gain() > min_gain_ ? std::min(gain() / min_gain_, max_ratio) : 1;
  const auto expected =
      static_cast<std::uint64_t>(static_cast<double>(sweeps()) * std::pow(ratio, 1 / power));
  return round_up(std::max({expected, min_sweeps_, sweeps() + 1}), interval);
}

}  // namespace adlda
