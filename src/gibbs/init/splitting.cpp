#include "gibbs/init/splitting.h"

#include <utility>

#include "base/random.h"

namespace adlda {
namespace {

/// The Dirichlet prior on the word distribution of each component. This value and the numbers of passes below
/// are empirical. A rough split is enough, because the Gibbs sweeps that follow refine it.
constexpr double mixture_beta = 0.1;
constexpr int passes = 5;
/// The first passes ignore the mixing weights, that is, how many groups each component has. After the random
/// start the two components have similar words, so the weights would pull every group into the larger one.
constexpr int passes_without_mixing_weights = 2;
constexpr int tabled_counts = 4096;
/// The sizes of the components change slowly, so the logarithms that depend on them are recomputed only once
/// for this many groups.
constexpr std::size_t groups_per_refresh = 16;

}  // namespace

Splitter::Splitter(const LeaveOneOut& likelihood, std::size_t num_words)
    : likelihood_(likelihood), local_ids_(num_words) {
  for (int count = 0; count < tabled_counts; ++count)
    small_logs_.push_back(static_cast<float>(portable_log(count + mixture_beta)));
}

Split Splitter::split(std::span<const std::uint32_t> groups, std::uint64_t seed) {
  load_groups(groups);
  std::vector<std::uint8_t> components(starts_.size() - 1);
  RandomStream random(seed);
  for (std::size_t group = 0; group < components.size(); ++group) {
    components[group] = random.next() & 1;
    add_to_counts(group, components[group], 1);
  }
  for (int pass = 0; pass < passes; ++pass)
    reassign_groups(components, pass >= passes_without_mixing_weights);
  return {.gain = gain(), .components = std::move(components)};
}

/// Gives the words local ids in order of first appearance, finds where each group starts, and resets the
/// counts.
void Splitter::load_groups(std::span<const std::uint32_t> groups) {
  words_.resize(groups.size());
  starts_.assign(groups.size() + 2, 0);
  std::uint32_t num_words = 0;
  std::size_t num_groups = 0;
  for (std::size_t at = 0; at < groups.size(); ++at) {
    std::uint32_t& id_plus_one = local_ids_[groups[at] & ~group_end_bit];
    num_words += id_plus_one == 0 ? 1 : 0;
    id_plus_one = id_plus_one == 0 ? num_words : id_plus_one;
    words_[at] = id_plus_one - 1;
    starts_[num_groups + 1] = at + 1;
    num_groups += groups[at] >= group_end_bit ? 1 : 0;
  }
  for (const std::uint32_t word : groups) local_ids_[word & ~group_end_bit] = 0;
  starts_.resize(num_groups + 1);
  counts_.assign(num_words, {});
  tokens_ = groups_ = {};
}

std::span<const std::uint32_t> Splitter::words_of(std::size_t group) const {
  return {words_.data() + starts_[group], words_.data() + starts_[group + 1]};
}

void Splitter::add_to_counts(std::size_t group, std::size_t component, int change) {
  const auto step = static_cast<std::uint32_t>(change);
  for (const std::uint32_t word : words_of(group)) counts_[word][component] += step;
  tokens_[component] += step * static_cast<std::uint32_t>(words_of(group).size());
  groups_[component] += step;
}

double Splitter::log_count(std::uint32_t count) const {
  return count < small_logs_.size() ? small_logs_[count] : portable_log(count + mixture_beta);
}

/// Returns the log of the ratio between a group's Dirichlet-multinomial probability in the other component
/// and in its own, counting only the numerators, which are products of (word count + beta). The caller adds
/// the denominators. The group's tokens are left out of its own component's counts, and each repeat of a word
/// counts the earlier ones.
double Splitter::word_log_ratio(std::span<const std::uint32_t> words, std::size_t own_component) const {
  double sum = 0;
  std::uint32_t repeats = 0;
  std::uint32_t last = group_end_bit;
  for (const std::uint32_t word : words) {
    repeats = std::exchange(last, word) == word ? repeats + 1 : 0;
    sum += log_count(counts_[word][1 - own_component] + repeats) -
           log_count(counts_[word][own_component] - 1 - repeats);
  }
  return sum;
}

/// Makes one pass over the groups, and moves each to the other component if that one predicts it better than
/// the rest of its own component does.
void Splitter::reassign_groups(std::span<std::uint8_t> components, bool uses_mixing_weights) {
  const double prior = mixture_beta * static_cast<double>(counts_.size());
  std::array<double, 2> denominators{};
  // These are the log-odds of component 1 against component 0 that come from their sizes. Each token
  // contributes the ratio of the denominators, and each group the ratio of the mixing weights.
  double per_token = 0;
  double per_group = 0;
  for (std::size_t group = 0; group < components.size(); ++group) {
    if (group % groups_per_refresh == 0) {
      denominators = {tokens_[0] + prior, tokens_[1] + prior};
      per_token = portable_log(denominators[0] / denominators[1]);
      per_group = uses_mixing_weights ? portable_log((groups_[1] + 1.0) / (groups_[0] + 1.0)) : 0;
    }
    const std::size_t own = components[group];
    const std::span<const std::uint32_t> words = words_of(group);
    const auto length = static_cast<double>(words.size());
    const double by_size = (per_group + length * per_token) * (own == 0 ? 1 : -1);
    // The denominator D of the group's own component still includes the group's L tokens. The last term
    // removes them to first order: L log(D - L) is about L log(D) - L^2 / D.
    if (word_log_ratio(words, own) + by_size - length * length / denominators[own] <= 0) continue;
    components[group] = static_cast<std::uint8_t>(1 - own);
    add_to_counts(group, own, -1);
    add_to_counts(group, 1 - own, 1);
  }
}

double Splitter::gain() const {
  double sum = likelihood_.size_term(tokens_[0], groups_[0]) + likelihood_.size_term(tokens_[1], groups_[1]) -
               likelihood_.size_term(tokens_[0] + tokens_[1], groups_[0] + groups_[1]);
  for (const PerComponent& word : counts_)
    sum += likelihood_.word_term(word[0]) + likelihood_.word_term(word[1]) -
           likelihood_.word_term(word[0] + word[1]);
  return sum;
}

}  // namespace adlda
