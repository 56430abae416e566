#pragma once

#include <array>
#include <span>

#include "gibbs/init/leave_one_out.h"

namespace adlda {

/// A "group" is the set of tokens that one document has in one topic. A split keeps each group together.
///
/// A list of groups is stored as one flat array with the word id of every token, group after group. Within a
/// group, the tokens of the same word are adjacent. This bit is set on the last token of each group.
constexpr std::uint32_t group_end_bit = std::uint32_t{1} << 31;

struct Split {
  double gain = 0;                       // How much the split raises the leave-one-out log-likelihood.
  std::vector<std::uint8_t> components;  // The mixture component of each group, 0 or 1.
};

/// Proposes a split of one topic by fitting a mixture of two multinomials to its groups, with hard
/// assignments and a random start. It reuses its buffers between calls, so each thread needs its own.
class Splitter {
 public:
  Splitter(const LeaveOneOut& likelihood, std::size_t num_words);

  /// `groups` lists the topic's groups in the format described at `group_end_bit`.
  Split split(std::span<const std::uint32_t> groups, std::uint64_t seed);

 private:
  using PerComponent = std::array<std::uint32_t, 2>;

  void load_groups(std::span<const std::uint32_t> groups);
  std::span<const std::uint32_t> words_of(std::size_t group) const;
  void add_to_counts(std::size_t group, std::size_t component, int change);
  double log_count(std::uint32_t count) const;
  double word_log_ratio(std::span<const std::uint32_t> words, std::size_t own_component) const;
  void reassign_groups(std::span<std::uint8_t> components, bool uses_mixing_weights);
  double gain() const;

  const LeaveOneOut& likelihood_;
  std::vector<float> small_logs_;
  // Maps a word id to its local id plus 1, or to 0 if the word has not been seen. Only `load_groups` uses it,
  // and leaves it all zeros for the next topic.
  std::vector<std::uint32_t> local_ids_;

  // The topic that is being split. Its words get consecutive local ids, so that their counts are compact
  // enough to stay in the cache.
  std::vector<std::uint32_t> words_;  // The local word id of each token.
  std::vector<std::size_t> starts_;   // Where each group starts in `words_`, and where the last one ends.
  std::vector<PerComponent> counts_;  // The tokens of each word in each component.
  PerComponent tokens_{};             // The number of tokens in each component.
  PerComponent groups_{};             // The number of groups in each component.
};

}  // namespace adlda
