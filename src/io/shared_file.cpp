#include "io/shared_file.h"

#include <deque>

namespace adlda {
namespace {

/// Collective. Rank 0's bytes, in pieces that can be freed as they are parsed.
std::deque<Bytes> broadcast_pieces(const ByteSource& source_on_root, Communicator& ranks) {
  constexpr std::size_t piece_bytes = std::size_t{4} << 20;
  std::deque<Bytes> pieces;
  while (pieces.empty() || pieces.back().size() == piece_bytes) {
    Bytes& piece = pieces.emplace_back();
    run_on_root(ranks, [&] { piece = source_on_root.read(piece_bytes); });
    ranks.broadcast(piece);
  }
  return pieces;
}

}  // namespace

void read_on_all_ranks(const std::function<ByteSource()>& open, const FileKind& kind, Communicator& ranks,
                       const std::function<void(FramedReader&)>& parse) {
  ByteSource source;
  run_on_root(ranks, [&] { source = open(); });
  std::deque<Bytes> pieces;
  if (ranks.size() > 1) {
    // A corpus that was named by mistake is refused here, and not after all of it has been sent.
    run_on_root(ranks, [&] { const FramedReader checked(open(), kind); });
    ranks.broadcast(source.name);
    pieces = broadcast_pieces(source, ranks);
    source.read = [&pieces, used = std::size_t{0}](std::size_t size) mutable {
      Bytes bytes;
      while (bytes.size() < size && !pieces.empty()) {
        const std::string_view part = std::string_view(pieces.front()).substr(used, size - bytes.size());
        bytes += part;
        used += part.size();
        if (used < pieces.front().size()) break;
        pieces.pop_front();
        used = 0;
      }
      return bytes;
    };
  }
  run_on_all_ranks(ranks, [&] {
    FramedReader file(std::move(source), kind);
    parse(file);
  });
}

}  // namespace adlda
