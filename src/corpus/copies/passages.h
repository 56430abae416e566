#pragma once

#include "corpus/copies/copies.h"

namespace adlda {

/// A hashtag or a sentence: some terms of a document, in the order of its text.
struct Passage {
  std::uint64_t hash;
  std::uint32_t index;  // Of its document in the shard.
  std::uint16_t first;
  std::uint16_t size;
};
/// A shard's, in order.
using Passages = std::vector<Passage>;

/// Adds the passage of `words` from `first` on, unless it is too short to be called a copy.
void add_passage(std::size_t index, std::span<const std::string_view> words, std::size_t first,
                 Passages& passages);

/// Collective. Leaves only the passages that are not to be counted. A hashtag, a quoted post or a spammer's
/// stock sentence comes with the same words each time, and would make a topic of them. So it counts only in
/// the 1st, 4th, 16th and so on of the documents that have it and are no copies.
void find_repeated_passages(std::vector<Passages>& by_shard, const DocumentFlags& is_copy,
                            const Sharding& sharding, Workers workers);

/// `documents` without the `repeated` passages. One that would have nothing left stays whole, and becomes a
/// copy.
Documents without_passages(const Documents& documents, std::span<const Passage> repeated,
                           std::vector<bool>& is_copy, Storage storage);

}  // namespace adlda
