#include "corpus/in_order.h"

#include <algorithm>
#include <utility>

#include "base/aligned.h"
#include "base/shuffle.h"

namespace adlda {
namespace {

/// The pieces that are made at once, each by a thread of rank 0.
constexpr std::size_t max_pieces_at_once = 16;

/// `inbox` has each shard's number, and its data for the documents from `first` to `end`.
Bytes interleaved(const Inbox& inbox, std::size_t num_shards, std::uint64_t first, std::uint64_t end) {
  std::vector<ByteReader> shards(num_shards, ByteReader(std::string_view()));
  inbox.for_each([&](ByteReader& in) {
    const std::size_t shard = in.varint();
    shards[shard] = ByteReader(in.string());
  });
  Bytes piece;
  piece.reserve(inbox.num_bytes());
  for (std::size_t shard = first % num_shards; first < end;
       ++first, shard = shard + 1 == num_shards ? 0 : shard + 1)
    put_string(piece, shards[shard].string());
  return piece;
}

}  // namespace

void gather_in_order(const Sharding& sharding, Workers workers, std::uint64_t num_documents,
                     std::size_t documents_per_piece,
                     const std::function<void(std::size_t, std::size_t, Bytes&)>& produce,
                     const std::function<void(const Bytes& piece)>& consume) {
  const std::size_t num_ranks = workers.ranks.size();
  const std::size_t at_once = std::min(max_pieces_at_once, EqualParts(workers).num_local);
  for (std::uint64_t first = 0; first < num_documents; first += at_once * documents_per_piece) {
    const std::size_t num_pieces =
        std::min<std::size_t>(at_once, divide_up(num_documents - first, documents_per_piece));
    const auto start_of = [&](std::size_t piece) {
      return std::min(num_documents, first + piece * documents_per_piece);
    };
    // Every R-th part is rank 0's.
    std::vector<Inbox> inboxes =
        shuffle(workers, sharding.num_local(), num_pieces * num_ranks,
                [&](std::size_t local, std::size_t, Outbox& outbox) {
                  Bytes data;
                  Bytes all;
                  for (std::size_t piece = 0; piece < num_pieces; ++piece, all.clear()) {
                    const std::size_t end = sharding.num_before(local, start_of(piece + 1));
                    for (std::size_t index = sharding.num_before(local, start_of(piece)); index < end;
                         ++index, data.clear()) {
                      produce(local, index, data);
                      put_string(all, data);
                    }
                    put_varint(outbox[piece * num_ranks], sharding.shard_at(local));
                    put_string(outbox[piece * num_ranks], all);
                  }
                });
    run_on_root(workers.ranks, [&] {
      std::vector<Bytes> pieces(num_pieces);
      workers.threads.for_each(num_pieces, [&](std::size_t piece, std::size_t) {
        pieces[piece] = interleaved(std::exchange(inboxes[piece], {}), sharding.num_shards(), start_of(piece),
                                    start_of(piece + 1));
      });
      std::ranges::for_each(pieces, consume);
    });
  }
}

void scatter_in_order(const Sharding& sharding, Workers workers, std::uint64_t num_documents,
                      const std::function<Bytes()>& next_piece,
                      const std::function<void(std::size_t, std::size_t, std::string_view)>& accept) {
  for (std::uint64_t next = 0; next < num_documents; next = broadcast_value(workers.ranks, next)) {
    const std::size_t num_senders = workers.ranks.is_root() ? 1 : 0;
    const std::vector<Inbox> inboxes =
        shuffle(workers, num_senders, sharding.num_shards(), [&](std::size_t, std::size_t, Outbox& outbox) {
          const Bytes piece = next_piece();
          for (ByteReader in(piece); !in.done(); ++next) {
            if (next == num_documents) throw MalformedBytes();
            Bytes& part = outbox[next % sharding.num_shards()];
            put_varint(part, sharding.index_in_shard(next));
            put_string(part, in.string());
          }
        });
    for_each_on_all_ranks(workers, inboxes.size(), [&](std::size_t local, std::size_t) {
      inboxes[local].for_each([&](ByteReader& in) {
        const std::size_t index = in.varint();
        accept(local, index, in.string());
      });
    });
  }
}

}  // namespace adlda
