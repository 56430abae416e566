#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/ids.h"

namespace adlda {

/// Distinct words, numbered from 0 in the order in which they were added.
class Vocabulary {
 public:
  std::size_t size() const { return starts_.size() - 1; }

  /// Valid until the next `add`.
  std::string_view operator[](WordId word) const {
    const std::size_t index = to_index(word);
    return {letters_.data() + starts_[index], starts_[index + 1] - starts_[index]};
  }

  std::optional<WordId> find(std::string_view word) const;
  bool contains(std::string_view word) const { return find(word).has_value(); }
  /// The word's id, a new one if it has none yet.
  WordId add(std::string_view word);

  void write(Bytes& out) const;
  static Vocabulary read(ByteReader& in);

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t id = vacant;
  };

  std::size_t slot_of(std::string_view word, std::uint32_t hash) const;
  void grow();

  // One string and an open table: a third of the memory of a map of strings, and fewer cache misses.
  std::string letters_;
  std::vector<std::size_t> starts_{0};
  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

}  // namespace adlda
