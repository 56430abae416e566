#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/ids.h"

namespace adlda {

/// A topic of a mix, with the square root of its share. Storing the root makes the similarity of two mixes a
/// dot product.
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
  /// A hash of the ids and the entries.
  std::uint64_t fingerprint() const;

  void add(std::string id, std::span<const MixEntry> entries);

  /// The lineages of the models that made the mixes.
  std::set<std::string, std::less<>> lineages;
  /// Pairs of a topic that an update added and the id of that update, as the mixes record them.
  std::set<std::pair<std::uint64_t, std::string>> origins;

 private:
  std::vector<std::string> ids_;
  std::vector<std::size_t> starts_{0};
  std::vector<MixEntry> entries_;
};

/// Warns if the mixes come from unrelated models. Throws InputError if they come from two updates of a model
/// that gave the same number to different topics. `names` names the mixes' files in those messages.
void check_comparable(const Mixes& first, const Mixes& second, std::string_view names, Messages& messages);

}  // namespace adlda
