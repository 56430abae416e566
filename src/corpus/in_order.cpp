#include "corpus/in_order.h"

namespace adlda {

void gather_in_order(const Sharding& sharding, Communicator& ranks, std::uint64_t num_documents,
                     std::size_t documents_per_piece,
                     const std::function<void(std::uint64_t document, Bytes& data)>& produce,
                     const std::function<void(const Bytes& piece)>& consume) {
  Bytes data;
  Bytes piece;
  for (std::uint64_t first = 0; first < num_documents; first += documents_per_piece) {
    const std::uint64_t end = std::min(num_documents, first + documents_per_piece);
    Bytes mine;
    for (std::uint64_t document = sharding.next_local(first); document < end;
         document = sharding.next_local(document + 1)) {
      data.clear();
      produce(document, data);
      put_string(mine, data);
    }
    const std::vector<Bytes> parts = gather(ranks, std::move(mine));
    run_on_root(ranks, [&] {
      std::vector<ByteReader> readers(parts.begin(), parts.end());
      piece.clear();
      for (std::uint64_t document = first; document < end; ++document) {
        put_string(piece, readers[sharding.rank_of(document)].string());
      }
      consume(piece);
    });
  }
}

void scatter_in_order(const Sharding& sharding, Communicator& ranks, std::uint64_t num_documents,
                      const std::function<Bytes()>& next_piece,
                      const std::function<void(std::uint64_t document, std::string_view data)>& accept) {
  for (std::uint64_t next = 0; next < num_documents; next = broadcast_value(ranks, next)) {
    std::vector<Bytes> parts(ranks.size());
    run_on_root(ranks, [&] {
      const Bytes piece = next_piece();
      for (ByteReader in(piece); !in.done(); ++next) {
        if (next == num_documents) throw MalformedBytes();
        Bytes& part = parts[sharding.rank_of(next)];
        put_varint(part, next);
        put_string(part, in.string());
      }
    });
    const std::string_view mine = scatter(ranks, parts);
    run_on_all_ranks(ranks, [&] {
      for (ByteReader in(mine); !in.done();) {
        const std::uint64_t document = in.varint();
        accept(document, in.string());
      }
    });
  }
}

}  // namespace adlda
