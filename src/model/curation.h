#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/bytes.h"
#include "base/ids.h"

namespace adlda {

/// The user's edits to one topic.
struct CuratedTopic {
  std::string name;
  std::vector<std::string> seeds;  // Seed words, which guide the topic in training.
  bool is_hidden = false;
  std::optional<TopicId> merged_into;  // The target is never itself merged.

  bool operator==(const CuratedTopic&) const = default;
};

/// Names, seeds, merges and hiding. They stay with a topic's number through updates.
struct Curation {
  std::map<std::size_t, CuratedTopic> topics;

  bool operator==(const Curation&) const = default;

  const CuratedTopic& of(std::size_t topic) const;
  /// Neither hidden nor merged into another.
  bool is_shown(std::size_t topic) const { return !of(topic).is_hidden && !of(topic).merged_into; }
  /// Moves merged topics' shares to their targets, zeroes hidden topics and renormalizes.
  void apply(std::span<double> shares) const;

  void write(Bytes& out) const;
  static Curation read(std::string_view bytes, std::size_t num_topics);
};

}  // namespace adlda
