#include "base/shuffle.h"

#include <algorithm>
#include <utility>

#include "base/aligned.h"

namespace adlda {
namespace {

/// For each of the parts of `rank`, the pieces of all senders as one string.
Bytes message_to(std::size_t rank, std::size_t num_ranks, std::size_t num_parts, std::span<Outbox> outboxes) {
  constexpr std::size_t max_varint_bytes = 10;
  std::vector<std::size_t> sizes;
  std::size_t total = 0;
  for (std::size_t part = rank; part < num_parts; part += num_ranks) {
    std::size_t& size = sizes.emplace_back();
    for (const Outbox& outbox : outboxes) size += outbox[part].size();
    total += size + max_varint_bytes;
  }
  Bytes message;
  message.reserve(total);
  for (std::size_t part = rank; part < num_parts; part += num_ranks) {
    put_varint(message, sizes[part / num_ranks]);
    for (Outbox& outbox : outboxes) message += std::exchange(outbox[part], {});
  }
  return message;
}

}  // namespace

std::size_t Inbox::num_bytes() const {
  std::size_t size = 0;
  for (const Piece& piece : pieces_) size += piece.bytes().size();
  return size;
}

EqualParts::EqualParts(Workers workers)
    : num_local(std::ranges::max(all_gather_values(workers.ranks, workers.threads.size()))),
      size(num_local * workers.ranks.size()),
      rank(workers.ranks.rank()) {}

void for_each_on_all_ranks(Workers workers, std::size_t count, const ThreadPool::Task& task) {
  run_on_all_ranks(workers.ranks, [&] { workers.threads.for_each(count, task); });
}

std::vector<Inbox> deliver(std::vector<Outbox> outboxes, std::size_t num_parts, Workers workers) {
  const std::size_t own_rank = workers.ranks.rank();
  const std::size_t num_ranks = workers.ranks.size();
  std::vector<Bytes> messages(num_ranks);
  workers.threads.for_each(num_ranks, [&](std::size_t rank, std::size_t) {
    if (rank != own_rank) messages[rank] = message_to(rank, num_ranks, num_parts, outboxes);
  });
  messages = workers.ranks.exchange(std::move(messages));

  std::vector<Inbox> inboxes(divide_up(num_parts - std::min(num_parts, own_rank), num_ranks));
  for (std::size_t rank = 0; rank < num_ranks; ++rank) {
    const auto message = std::make_shared<const Bytes>(std::move(messages[rank]));
    ByteReader in(*message);
    for (std::size_t local = 0; local < inboxes.size(); ++local) {
      if (rank != own_rank) {
        inboxes[local].add(in.string(), message);
        continue;
      }
      for (Outbox& outbox : outboxes) {
        if (Bytes& piece = outbox[local * num_ranks + rank]; !piece.empty())
          inboxes[local].add(std::move(piece));
      }
    }
  }
  return inboxes;
}

std::vector<Inbox> shuffle(Workers workers, std::size_t num_senders, std::size_t num_parts,
                           const std::function<void(std::size_t, std::size_t, Outbox&)>& send) {
  std::vector<Outbox> outboxes(num_senders);
  for_each_on_all_ranks(workers, num_senders, [&](std::size_t sender, std::size_t worker) {
    outboxes[sender].resize(num_parts);
    send(sender, worker, outboxes[sender]);
  });
  return deliver(std::move(outboxes), num_parts, workers);
}

}  // namespace adlda
