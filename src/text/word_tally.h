#pragma once

#include "base/communicator.h"
#include "text/vocabulary.h"

namespace adlda {

/// Strings, and how often each was seen.
struct alignas(128) WordTally {
  Vocabulary words;
  std::vector<std::uint64_t> counts;

  WordId add(std::string_view word, std::uint64_t count = 1) {
    const WordId id = words.add(word);
    if (to_index(id) == counts.size()) counts.push_back(0);
    counts[to_index(id)] += count;
    return id;
  }
};

struct CountedWord {
  std::string_view word;
  std::uint64_t count;

  /// The commonest first, and ties in byte order.
  bool operator<(const CountedWord& other) const {
    return count != other.count ? count > other.count : word < other.word;
  }
  void write(Bytes& out) const {
    put_string(out, word);
    put_varint(out, count);
  }
  static CountedWord read(ByteReader& in) { return {in.string(), in.varint()}; }
};

/// Collective. Adds up the tallies of all ranks. Returns this rank's share of the words that were seen at
/// least `least` times, as CountedWords in sorted runs.
Bytes sum_tallies(std::span<const WordTally> tallies, double least, Workers workers);

}  // namespace adlda
