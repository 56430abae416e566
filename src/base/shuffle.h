#pragma once

#include <memory>

#include "base/communicator.h"

// The shuffle of MapReduce, which is how a step that groups things by a key uses all ranks and threads. Part
// p of the keys belongs to rank p mod R, as a shard does.
namespace adlda {

/// What one part has been sent. Its pieces are in the order of the ranks, and then of their senders.
class Inbox {
 public:
  void add(Bytes piece) { pieces_.push_back({std::move(piece), {}, {}}); }
  void add(std::string_view piece, std::shared_ptr<const Bytes> message) {
    pieces_.push_back({{}, piece, std::move(message)});
  }

  std::size_t num_bytes() const;

  /// Calls `read(reader)` for each entry, which must take that entry from the reader.
  template <class Read>
  void for_each(Read read) const {
    for (const Piece& piece : pieces_) {
      for (ByteReader in(piece.bytes()); !in.done();) read(in);
    }
  }

  /// The entries, if they were all written by `put_fixed`.
  template <class T>
  std::vector<T> values() const {
    std::vector<T> all;
    all.reserve(num_bytes() / sizeof(T));
    for_each([&](ByteReader& in) { all.push_back(in.fixed<T>()); });
    return all;
  }

 private:
  struct Piece {
    Bytes from_own_rank;
    std::string_view from_other_rank;
    std::shared_ptr<const Bytes> message;  // That holds it.

    std::string_view bytes() const { return message ? from_other_rank : from_own_rank; }
  };
  std::vector<Piece> pieces_;
};

/// A sender's entries for each part.
using Outbox = std::vector<Bytes>;

/// Collective. One part for each thread, and as many on every rank.
struct EqualParts {
  explicit EqualParts(Workers workers);

  /// The part that is this rank's `local`-th.
  std::size_t at(std::size_t local) const { return local * (size / num_local) + rank; }
  /// Greater hashes get later parts.
  std::size_t of(std::uint64_t hash) const { return (hash >> 32) * size >> 32; }

  std::size_t num_local;
  std::size_t size;
  std::size_t rank;
};

/// Collective. Runs `task` for `count` items on this rank's threads. If any throws, all ranks do.
void for_each_on_all_ranks(Workers workers, std::size_t count, const ThreadPool::Task& task);

/// Collective. Returns the inboxes of this rank's parts. Each outbox has `num_parts` elements.
std::vector<Inbox> deliver(std::vector<Outbox> outboxes, std::size_t num_parts, Workers workers);

/// Collective. Has the threads fill an outbox for each of this rank's senders, and delivers them.
std::vector<Inbox> shuffle(
    Workers workers, std::size_t num_senders, std::size_t num_parts,
    const std::function<void(std::size_t sender, std::size_t worker, Outbox& outbox)>& send);

}  // namespace adlda
