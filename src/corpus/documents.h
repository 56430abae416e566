#pragma once

#include <optional>
#include <span>
#include <vector>

#include "corpus/terms.h"
#include "io/file.h"

namespace adlda {

enum class Storage { memory, disk };

/// An append-only list of documents, packed at about two bytes per token and read back block by block.
class Documents {
 public:
  static constexpr std::size_t block_size = 64;

  explicit Documents(Storage storage = Storage::memory) : storage_(storage) {}

  std::size_t size() const { return size_; }
  std::size_t num_blocks() const { return block_ends_.size(); }

  void add(std::span<const Term> terms);

  /// A block's documents, one after the other, for `append_terms` to read.
  Bytes block(std::size_t index) const;

  /// Calls `visit(index, terms)` for each document in order. `visit` may modify `terms`.
  template <class Visit>
  void for_each(Visit visit) const {
    std::vector<Term> terms;
    for (std::size_t index = 0, document = 0; index < num_blocks(); ++index) {
      const Bytes packed = block(index);
      for (ByteReader in(packed); !in.done(); ++document) {
        terms.clear();
        append_terms(in, terms);
        visit(document, terms);
      }
    }
  }

 private:
  Storage storage_;
  std::size_t size_ = 0;
  std::vector<std::uint64_t> block_ends_;
  std::optional<File> file_;   // With Storage::disk, the first `spilled_` bytes.
  std::uint64_t spilled_ = 0;  // Always whole blocks.
  Bytes rest_;
};

/// Reads a shard's documents in order, one block in memory at a time.
class alignas(128) DocumentCursor {
 public:
  explicit DocumentCursor(const Documents& documents) : documents_(documents) {}

  std::vector<Term> next() {
    if (rest_.done()) rest_ = ByteReader(block_ = documents_.block(next_block_++));
    std::vector<Term> terms;
    append_terms(rest_, terms);
    return terms;
  }

 private:
  const Documents& documents_;
  std::size_t next_block_ = 0;
  Bytes block_;
  ByteReader rest_{std::string_view()};
};

}  // namespace adlda
