#pragma once

#include <string_view>
#include <vector>

#include "text/vocabulary.h"

namespace adlda {

/// Words to keep whole, with frequencies that decide between overlapping ones.
class Dictionary {
 public:
  struct Piece {
    std::string_view text;
    bool is_entry;  // Otherwise it is text between entries, which is still to be broken into words.
  };

  /// For an entry that states no frequency: that of a common word in jieba's dictionary.
  static constexpr double default_frequency = 10'000;
  static constexpr std::size_t max_entry_bytes = 300;

  bool empty() const { return total_ == 0; }

  /// `word` must be folded. An entry with a frequency of 0 is left out.
  void add(std::string_view word, double frequency);

  /// Adds those of `other`'s entries that are new. Returns whether there were any.
  bool extend(const Dictionary& other);

  /// Splits `text` at the entries on its most likely segmentation under a unigram model. One-character
  /// entries affect that segmentation but are not split off, since they may be part of an unlisted word.
  std::vector<Piece> cut(std::string_view text) const;

  void write(Bytes& out) const;
  static Dictionary read(ByteReader& in);

 private:
  Vocabulary prefixes_;              // Of all entries, so that a search can stop at the first miss.
  std::vector<double> frequencies_;  // By prefix; 0 where it is no entry.
  double total_ = 0;
};

}  // namespace adlda
