#pragma once

#include <functional>

#include "corpus/sharding.h"

// Gathers per-document data to rank 0 or scatters it from there, in document order and in pieces of bounded
// size. A piece holds one string (`put_string`) for each of a range of documents.
namespace adlda {

/// Collective. `produce` is called for this rank's documents in order, and `consume` on rank 0.
void gather_in_order(const Sharding& sharding, Communicator& ranks, std::uint64_t num_documents,
                     std::size_t documents_per_piece,
                     const std::function<void(std::uint64_t document, Bytes& data)>& produce,
                     const std::function<void(const Bytes& piece)>& consume);

/// Collective. `next_piece` is called on rank 0, and `accept` for this rank's documents in order.
void scatter_in_order(const Sharding& sharding, Communicator& ranks, std::uint64_t num_documents,
                      const std::function<Bytes()>& next_piece,
                      const std::function<void(std::uint64_t document, std::string_view data)>& accept);

}  // namespace adlda
