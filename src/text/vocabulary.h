#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/aligned.h"
#include "base/bytes.h"
#include "base/ids.h"
#include "base/random.h"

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

  std::optional<WordId> find(std::string_view word) const {
    const std::uint32_t id = id_or_vacant(word);
    return id == vacant ? std::nullopt : std::optional(WordId{id});
  }
  bool contains(std::string_view word) const { return find(word).has_value(); }
  /// The word's id, a new one if it has none yet.
  WordId add(std::string_view word);
  void reserve(std::size_t num_words);
  bool operator==(const Vocabulary& other) const {
    return letters_ == other.letters_ && starts_ == other.starts_;
  }

  /// Adds all the words of `other`. Returns whether any was new.
  bool extend(const Vocabulary& other);

  /// Starts to fetch what `find` or `add` will need, so that the cache misses of a document's words overlap.
  void prefetch(std::string_view word) const;

  void write(Bytes& out) const;
  static Vocabulary read(ByteReader& in);

 private:
  static constexpr std::uint32_t vacant = UINT32_MAX;
  /// Holds a short word inline, so that a lookup reads one cache line. For a longer word it holds a hash.
  struct [[gnu::packed]] Key {
    std::uint64_t head = 0;
    std::uint32_t tail = 0;
  };
  static constexpr std::size_t longest_in_key = 11;
  struct alignas(16) Slot {
    Key key;
    std::uint32_t id = vacant;
  };

  static Key key_of(std::string_view word);
  std::size_t home_of(Key key) const {
    return (scramble(key.head + key.tail * 0x9E3779B97F4A7C15) >> 32) * slots_.size() >> 32;
  }
  std::size_t slot_of(std::string_view word, Key key) const;
  /// An optional that a call returns goes through memory, which stalls the processor. This does not.
  std::uint32_t id_or_vacant(std::string_view word) const;
  void rehash(std::size_t num_slots);

  std::string letters_;
  std::vector<std::size_t> starts_{0};
  AlignedVector<Slot> slots_ = AlignedVector<Slot>(16);
};

}  // namespace adlda
