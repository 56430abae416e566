#pragma once

#include <functional>

#include "corpus/sharding.h"

// Gathers per-document data to rank 0 or scatters it from there, in document order and in pieces of bounded
// size. A piece holds one string (`put_string`) for each of a range of documents. Each shard's documents are
// visited in order, and those of different shards at the same time.
namespace adlda {

/// Collective. `produce` appends a document's data, and `consume` is called on rank 0.
void gather_in_order(
    const Sharding& sharding, Workers workers, std::uint64_t num_documents, std::size_t documents_per_piece,
    const std::function<void(std::size_t local_shard, std::size_t index, Bytes& data)>& produce,
    const std::function<void(const Bytes& piece)>& consume);

/// Collective. `next_piece` is called on rank 0.
void scatter_in_order(
    const Sharding& sharding, Workers workers, std::uint64_t num_documents,
    const std::function<Bytes()>& next_piece,
    const std::function<void(std::size_t local_shard, std::size_t index, std::string_view data)>& accept);

}  // namespace adlda
