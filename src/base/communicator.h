#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/bytes.h"
#include "base/thread_pool.h"

namespace adlda {

/// The ranks of a job. Communication is collective: every rank makes the same calls in the same order.
class Communicator {
 public:
  virtual ~Communicator() = default;
  virtual std::size_t rank() const = 0;
  virtual std::size_t size() const = 0;
  bool is_root() const { return rank() == 0; }
  /// Whether the process may have threads beside the one that communicates. Not collective.
  virtual bool allows_threads() const { return true; }

  /// Every rank passes the same length.
  virtual void allreduce_sum(std::span<std::int32_t> values) = 0;
  virtual void allreduce_sum(std::span<std::int64_t> values) = 0;
  /// Replaces `message` by rank 0's.
  virtual void broadcast(Bytes& message) = 0;
  /// Sends `outgoing[r]` to rank r; element r of the result is what rank r sent here.
  virtual std::vector<Bytes> exchange(std::vector<Bytes> outgoing) = 0;
  /// Element r of the result is rank r's `message`.
  virtual std::vector<Bytes> all_gather(Bytes message) = 0;

  /// The bytes that this rank has sent to others so far. Not collective.
  virtual std::uint64_t bytes_sent() const = 0;
};

class SingleProcess final : public Communicator {
 public:
  std::size_t rank() const override { return 0; }
  std::size_t size() const override { return 1; }
  void allreduce_sum(std::span<std::int32_t> /*values*/) override {}
  void allreduce_sum(std::span<std::int64_t> /*values*/) override {}
  void broadcast(Bytes& /*message*/) override {}
  std::vector<Bytes> exchange(std::vector<Bytes> outgoing) override { return outgoing; }
  std::vector<Bytes> all_gather(Bytes message) override {
    std::vector<Bytes> messages(1);  // A list in braces would copy it.
    messages[0] = std::move(message);
    return messages;
  }
  std::uint64_t bytes_sent() const override { return 0; }
};

/// Everything that executes a job: ranks × threads.
struct Workers {
  Communicator& ranks;
  ThreadPool& threads;
  /// Setting it on any rank asks all to stop. Null (on every rank) if the job cannot be stopped.
  const std::atomic<bool>* stop = nullptr;
};

/// One of the equal parts of some work that every rank could do alone.
struct Part {
  std::size_t index;
  std::size_t count;

  bool takes(std::size_t item) const { return item % count == index; }
};
/// Runs `task` on this rank's parts, one for each of its threads or else `min_parts`. Not collective.
void for_each_part(Workers workers, const std::function<void(Part, std::size_t worker)>& task,
                   std::size_t min_parts = 1);

/// Every rank's `message` on rank 0, and empty ones elsewhere.
std::vector<Bytes> gather(Communicator& ranks, Bytes message);
/// Rank 0's `messages[r]` on rank r. It is a view of `messages`, whose memory can serve the next call.
std::string_view scatter(Communicator& ranks, std::vector<Bytes>& messages);
std::int64_t sum_over(Communicator& ranks, std::int64_t value);
inline bool any_rank(Communicator& ranks, bool value) { return sum_over(ranks, value ? 1 : 0) > 0; }

template <class T>
std::vector<T> all_gather_values(Communicator& ranks, const T& value) {
  Bytes message;
  put_fixed(message, value);
  std::vector<T> values;
  for (const Bytes& part : ranks.all_gather(message)) values.push_back(ByteReader(part).fixed<T>());
  return values;
}

template <class T>
T broadcast_value(Communicator& ranks, const T& value) {
  Bytes message;
  put_fixed(message, value);
  ranks.broadcast(message);
  return ByteReader(message).fixed<T>();
}

/// Marks an exception that all ranks throw at the same point, so that they can exit without MPI_Abort.
/// StoppedOnRequest is always such an exception, and needs no mark.
class KnownToAllRanks {
 public:
  virtual ~KnownToAllRanks() = default;
};

/// Collective. Throws StoppedOnRequest. `when` ends its message.
void stop_if_requested(Workers workers, const std::string& when);

/// Runs `step`, which must not communicate, on every rank. If it throws on any, all throw the first error.
void run_on_all_ranks(Communicator& ranks, const std::function<void()>& step);
/// The same for a step that only rank 0 takes.
void run_on_root(Communicator& ranks, const std::function<void()>& step);

}  // namespace adlda
