#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/ids.h"

namespace adlda {

/// A topic of a mix, with the square root of its share: similarity is then a dot product.
struct [[gnu::packed]] MixEntry {
  TopicId topic;
  double root;
};

/// Sparse topic mixes with their ids.
class Mixes {
 public:
  std::size_t size() const { return ids_.size(); }
  const std::string& id(std::size_t index) const { return ids_[index]; }
  std::span<const MixEntry> operator[](std::size_t index) const {
    return {entries_.data() + starts_[index], entries_.data() + starts_[index + 1]};
  }
  /// Equal for equal contents.
  std::uint64_t fingerprint() const;

  void add(std::string id, std::span<const MixEntry> entries);

  /// The lines of models that the mixes name.
  std::set<std::string, std::less<>> lines;
  /// The topics that updates have added, each with the update that the mixes name for it.
  std::set<std::pair<std::uint64_t, std::string>> origins;

 private:
  std::vector<std::string> ids_;
  std::vector<std::size_t> starts_{0};
  std::vector<MixEntry> entries_;
};

/// Reads the JSON Lines that `infer` writes.
Mixes read_mixes(const std::string& path);

}  // namespace adlda
