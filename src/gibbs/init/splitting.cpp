#include "gibbs/init/splitting.h"

#include <utility>

#include "base/random.h"

namespace adlda {
namespace {

/// The mixture's beta. Like the numbers of passes it is empirical; a rough split is enough, since sweeps
/// follow.
constexpr double side_beta = 0.1;
constexpr int passes = 5;
/// While the sides are still alike, the larger would draw all groups to it.
constexpr int passes_without_sizes = 2;
constexpr int tabled_counts = 4096;
/// The sides' sizes change slowly, so their logarithms serve this many groups.
constexpr std::size_t groups_per_refresh = 16;

}  // namespace

Splitter::Splitter(const LeaveOneOut& measure, std::size_t num_words)
    : measure_(measure), numbers_(num_words) {
  for (int count = 0; count < tabled_counts; ++count)
    small_logs_.push_back(static_cast<float>(portable_log(count + side_beta)));
}

Split Splitter::split(std::span<const std::uint32_t> groups, std::uint64_t seed) {
  index(groups);
  std::vector<std::uint8_t> sides(starts_.size() - 1);
  RandomStream random(seed);
  for (std::size_t group = 0; group < sides.size(); ++group) {
    sides[group] = random.next() & 1;
    count(group, sides[group], 1);
  }
  for (int pass = 0; pass < passes; ++pass) improve(sides, pass >= passes_without_sizes);
  return {gain(), std::move(sides)};
}

void Splitter::index(std::span<const std::uint32_t> groups) {
  words_.resize(groups.size());
  starts_.assign(groups.size() + 2, 0);
  std::uint32_t num_words = 0;
  std::size_t num_groups = 0;
  for (std::size_t at = 0; at < groups.size(); ++at) {
    std::uint32_t& number = numbers_[groups[at] & ~ends_group];
    num_words += number == 0 ? 1 : 0;
    number = number == 0 ? num_words : number;
    words_[at] = number - 1;
    starts_[num_groups + 1] = at + 1;
    num_groups += groups[at] >= ends_group ? 1 : 0;
  }
  for (const std::uint32_t word : groups) numbers_[word & ~ends_group] = 0;
  starts_.resize(num_groups + 1);
  counts_.assign(num_words, {});
  tokens_ = groups_ = {};
}

std::span<const std::uint32_t> Splitter::words_of(std::size_t group) const {
  return {words_.data() + starts_[group], words_.data() + starts_[group + 1]};
}

void Splitter::count(std::size_t group, std::size_t side, int change) {
  const auto step = static_cast<std::uint32_t>(change);
  for (const std::uint32_t word : words_of(group)) counts_[word][side] += step;
  tokens_[side] += step * static_cast<std::uint32_t>(words_of(group).size());
  groups_[side] += step;
}

double Splitter::log_count(std::uint32_t count) const {
  return count < small_logs_.size() ? small_logs_[count] : portable_log(count + side_beta);
}

/// The log of how much likelier the other side's counts make the words than the rest of their own side's.
double Splitter::affinity(std::span<const std::uint32_t> words, std::size_t own_side) const {
  double sum = 0;
  std::uint32_t repeats = 0;
  std::uint32_t last = ends_group;
  for (const std::uint32_t word : words) {
    repeats = std::exchange(last, word) == word ? repeats + 1 : 0;
    sum +=
        log_count(counts_[word][1 - own_side] + repeats) - log_count(counts_[word][own_side] - 1 - repeats);
  }
  return sum;
}

/// Moves each group to the side whose other groups predict it better.
void Splitter::improve(std::span<std::uint8_t> sides, bool weighs_sizes) {
  const double prior = side_beta * static_cast<double>(counts_.size());
  std::array<double, 2> masses{};
  double per_token = 0;  // Both are what side 1 has over side 0.
  double per_group = 0;
  for (std::size_t group = 0; group < sides.size(); ++group) {
    if (group % groups_per_refresh == 0) {
      masses = {tokens_[0] + prior, tokens_[1] + prior};
      per_token = portable_log(masses[0] / masses[1]);
      per_group = weighs_sizes ? portable_log((groups_[1] + 1.0) / (groups_[0] + 1.0)) : 0;
    }
    const std::size_t own = sides[group];
    const std::span<const std::uint32_t> words = words_of(group);
    const auto length = static_cast<double>(words.size());
    const double by_size = (per_group + length * per_token) * (own == 0 ? 1 : -1);
    // The last term takes the group out of its own side's mass, to the first order.
    if (affinity(words, own) + by_size - length * length / masses[own] <= 0) continue;
    sides[group] = static_cast<std::uint8_t>(1 - own);
    count(group, own, -1);
    count(group, 1 - own, 1);
  }
}

double Splitter::gain() const {
  double sum = measure_.of_size(tokens_[0], groups_[0]) + measure_.of_size(tokens_[1], groups_[1]) -
               measure_.of_size(tokens_[0] + tokens_[1], groups_[0] + groups_[1]);
  for (const Pair& word : counts_)
    sum += measure_.of_word(word[0]) + measure_.of_word(word[1]) - measure_.of_word(word[0] + word[1]);
  return sum;
}

}  // namespace adlda
