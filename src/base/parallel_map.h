#pragma once

#include <algorithm>

#include "base/communicator.h"
#include "base/wire.h"

namespace adlda {

// Typed work on all ranks and threads. A value is encoded only if it leaves its rank.

/// Collective. Runs `make` on rank 0, and returns its result on every rank.
template <class Make>
auto make_on_root(Communicator& ranks, Make make) {
  decltype(make()) value{};
  run_on_root(ranks, [&] { value = make(); });
  if (ranks.size() == 1) return value;
  Bytes message = ranks.is_root() ? encoded(value) : Bytes();
  ranks.broadcast(message);
  if (!ranks.is_root()) value = decoded_as<decltype(value)>(message);
  return value;
}

/// How many results of about this size make a batch. That bounds the memory that waiting results take.
constexpr std::size_t results_per_batch(std::size_t result_bytes) {
  return std::clamp<std::size_t>((std::size_t{16} << 20) / result_bytes, 64, 1 << 14);
}

/// Who gets the results of a map.
enum class Consumers { root, all_ranks };

/// One rank's results of a batch. They end before its first item that was bad input, if there was one.
template <class Result>
struct RankResults {
  std::vector<Result> results;
  std::optional<std::string> error;

  friend auto fields_of(RankResults& own) { return std::tie(own.results, own.error); }
};

struct FirstBadItem {
  std::size_t index;
  std::string message;
};
/// Runs `task` for each of `count` items, and returns the first that throws InputError. Later items may then
/// be skipped.
std::optional<FirstBadItem> for_each_until_bad(ThreadPool& threads, std::size_t count,
                                               const ThreadPool::Task& task);

/// Collective. The items of a batch were dealt to the ranks in turn, starting with `first_rank`, and this
/// rank has `num_own`. Calls `transform(index, worker)` for those on its threads, and then `consume` with a
/// span of all ranks' results in the items' order. If an item is bad input, the results before it are
/// consumed, and then its error is thrown. Returns the number of results, to the consumers.
template <class Transform, class Consume>
std::size_t map_batch(Workers workers, std::size_t num_own, std::size_t first_rank, Transform transform,
                      Consume consume, Consumers consumers) {
  using Result = std::invoke_result_t<Transform, std::size_t, std::size_t>;
  Communicator& ranks = workers.ranks;
  std::vector<RankResults<Result>> by_rank(ranks.size());
  RankResults<Result>& own = by_rank[ranks.rank()];
  run_on_all_ranks(ranks, [&] {
    own.results.resize(num_own);
    const auto bad = for_each_until_bad(workers.threads, num_own, [&](std::size_t index, std::size_t worker) {
      own.results[index] = transform(index, worker);
    });
    if (!bad) return;
    own.results.resize(bad->index);
    own.error = bad->message;
  });

  const bool to_all = consumers == Consumers::all_ranks;
  std::vector<Bytes> messages;
  if (ranks.size() > 1)
    messages =
        to_all ? ranks.all_gather(encoded(own)) : gather(ranks, ranks.is_root() ? Bytes() : encoded(own));

  std::vector<Result> in_order;
  (to_all ? run_on_all_ranks : run_on_root)(ranks, [&] {
    for (std::size_t rank = 0; rank < messages.size(); ++rank) {
      if (rank != ranks.rank()) by_rank[rank] = decoded_as<RankResults<Result>>(messages[rank]);
    }
    if (ranks.size() == 1) in_order.swap(own.results);
    const auto next_rank = [&]() -> auto& { return by_rank[(first_rank + in_order.size()) % ranks.size()]; };
    while (in_order.size() / ranks.size() < next_rank().results.size())
      in_order.push_back(std::move(next_rank().results[in_order.size() / ranks.size()]));
    consume(std::span(in_order));
    if (next_rank().error) throw InputError(*next_rank().error);
  });
  return in_order.size();
}

/// Collective. Rank 0 calls `next_batch` until it returns an empty vector. Each item goes through
/// `transform` on any rank and thread, and each batch's results go to `consume` on rank 0, in order.
template <class NextBatch, class Transform, class Consume>
void map_items(Workers workers, NextBatch next_batch, Transform transform, Consume consume) {
  using Items = std::invoke_result_t<NextBatch>;
  Communicator& ranks = workers.ranks;
  for (;;) {
    stop_if_requested(workers, "while reading");
    std::vector<Items> dealt(ranks.size());
    std::vector<Bytes> messages(ranks.size());
    run_on_root(ranks, [&] {
      for (std::size_t index = 0; auto& item : next_batch())
        dealt[index++ % ranks.size()].push_back(std::move(item));
      for (std::size_t rank = 1; rank < ranks.size(); ++rank) messages[rank] = encoded(dealt[rank]);
    });
    if (!any_rank(ranks, !dealt[0].empty())) return;
    const std::string_view message = scatter(ranks, messages);
    const Items own = ranks.is_root() ? std::move(dealt[0]) : decoded_as<Items>(message);
    map_batch(
        workers, own.size(), 0, [&](std::size_t index, std::size_t) { return transform(own[index]); },
        consume, Consumers::root);
  }
}

}  // namespace adlda
