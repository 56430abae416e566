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
constexpr std::size_t results_per_batch(std::size_t result_bytes, std::size_t num_threads = 1) {
  return std::clamp<std::size_t>((std::size_t{16} << 20) / result_bytes, 64, 1 << 14) *
         std::clamp<std::size_t>(num_threads / 16, 1, 8);
}

/// Who gets the results of a map.
enum class Consumers {
  root,
  all_ranks,
  /// Any thread of rank 0, while the others work on the next batch.
  root_meanwhile
};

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
                                               const ThreadPool::Task& task, const Chores& chores = {});

/// Collective. Each rank has a run of a batch's items, and this one has `num_own`. Calls `transform(index,
/// worker)` for those on its threads. The consumers get the results of each rank.
template <class Transform, class Result = std::invoke_result_t<Transform, std::size_t, std::size_t>>
std::vector<RankResults<Result>> map_batch(Workers workers, std::size_t num_own, Transform transform,
                                           Consumers consumers, const Chores& chores = {}) {
  Communicator& ranks = workers.ranks;
  std::vector<RankResults<Result>> by_rank(ranks.size());
  RankResults<Result>& own = by_rank[ranks.rank()];
  run_on_all_ranks(ranks, [&] {
    own.results.resize(num_own);
    const auto bad = for_each_until_bad(
        workers.threads, num_own,
        [&](std::size_t index, std::size_t worker) { own.results[index] = transform(index, worker); },
        chores);
    if (!bad) return;
    own.results.resize(bad->index);
    own.error = bad->message;
  });

  const bool to_all = consumers == Consumers::all_ranks;
  std::vector<Bytes> messages;
  if (ranks.size() > 1)
    messages =
        to_all ? ranks.all_gather(encoded(own)) : gather(ranks, ranks.is_root() ? Bytes() : encoded(own));

  if (!to_all && !ranks.is_root()) return {};
  workers.threads.for_each(messages.size(), [&](std::size_t rank, std::size_t) {
    if (rank != ranks.rank()) by_rank[rank] = decoded_as<RankResults<Result>>(messages[rank]);
  });
  return by_rank;
}

/// Calls `consume` with a span of each rank's results in turn. If an item was bad input, the results before
/// it are consumed, and then its error is thrown.
template <class Result, class Consume>
void consume_in_order(std::vector<RankResults<Result>> by_rank, Consume& consume) {
  for (RankResults<Result>& part : by_rank) {
    if (!part.results.empty()) consume(std::span(part.results));
    if (part.error) throw InputError(*part.error);
  }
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
      Items batch = next_batch();
      for (std::size_t index = 0; index < batch.size(); ++index)
        dealt[index * ranks.size() / batch.size()].push_back(std::move(batch[index]));
      for (std::size_t rank = 1; rank < ranks.size(); ++rank) messages[rank] = encoded(dealt[rank]);
    });
    if (!any_rank(ranks, !dealt[0].empty())) return;
    const std::string_view message = scatter(ranks, messages);
    const Items own = ranks.is_root() ? std::move(dealt[0]) : decoded_as<Items>(message);
    auto results = map_batch(
        workers, own.size(), [&](std::size_t index, std::size_t) { return transform(own[index]); },
        Consumers::root);
    run_on_root(ranks, [&] { consume_in_order(std::move(results), consume); });
  }
}

}  // namespace adlda
