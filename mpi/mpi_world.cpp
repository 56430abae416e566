#include "mpi_world.h"

#include <fmt/format.h>
#include <mpi.h>
#include <sys/prctl.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "base/strings.h"

namespace adlda {
namespace {

using Sizes = std::vector<std::uint64_t>;

/// One round of a collective over messages of any size: the bytes [start, start + step) of each.
struct Round {
  /// `buffer` only grows, since fresh pages cost more than the copying does.
  void plan(const Sizes& sizes, std::uint64_t first, std::uint64_t step) {
    start = first;
    counts.clear();
    offsets.assign(1, 0);
    for (const std::uint64_t size : sizes) {
      counts.push_back(static_cast<int>(std::min(step, size - std::min(size, start))));
      offsets.push_back(offsets.back() + counts.back());
    }
    if (const auto size = static_cast<std::size_t>(offsets.back()); size > buffer.size()) {
      buffer = std::vector<char>();
      buffer.resize(size + size / 8);
    }
  }
  void copy_from(const std::vector<Bytes>& messages) {
    for (std::size_t r = 0; r < counts.size(); ++r) {
      if (counts[r] > 0) messages[r].copy(buffer.data() + offsets[r], counts[r], start);
    }
  }
  void copy_to(std::vector<Bytes>& messages) const {
    for (std::size_t r = 0; r < counts.size(); ++r) {
      if (counts[r] > 0) messages[r].replace(start, counts[r], buffer.data() + offsets[r], counts[r]);
    }
  }

  std::uint64_t start = 0;
  std::vector<int> counts;
  std::vector<int> offsets;  // And their end.
  std::vector<char> buffer;
};

// MPI_COMM_WORLD's error handler ends the job on any failure, so no call's result needs a check.
class MpiWorld final : public Communicator {
 public:
  explicit MpiWorld(std::size_t piece_bytes) : piece_bytes_(piece_bytes) {
    // If mpirun dies (of a closed pipe, say), its ranks get about a second, which may be enough to save.
    ::prctl(PR_SET_PDEATHSIG, SIGUSR1);
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    allows_threads_ = provided >= MPI_THREAD_FUNNELED;
  }
  MpiWorld(const MpiWorld&) = delete;
  MpiWorld& operator=(const MpiWorld&) = delete;
  ~MpiWorld() override {
    // mpirun kills all ranks once one exits with an error, so none may exit before rank 0 has printed it.
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Finalize();
  }

  std::size_t rank() const override { return static_cast<std::size_t>(rank_); }
  std::size_t size() const override { return static_cast<std::size_t>(size_); }
  bool allows_threads() const override { return allows_threads_; }
  std::uint64_t bytes_sent() const override { return bytes_sent_; }

  void allreduce_sum(std::span<std::int32_t> values) override { allreduce(values, MPI_INT32_T); }
  void allreduce_sum(std::span<std::int64_t> values) override { allreduce(values, MPI_INT64_T); }

  void broadcast(Bytes& message) override {
    std::uint64_t length = message.size();
    MPI_Bcast(&length, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    message.resize(length);
    for (std::size_t start = 0; start < length; start += piece_bytes_) {
      const auto count = static_cast<int>(std::min(piece_bytes_, length - start));
      MPI_Bcast(&message[start], count, MPI_BYTE, 0, MPI_COMM_WORLD);
    }
    if (is_root()) bytes_sent_ += length * (size() - 1);
  }

  // What comes from a rank overwrites what has gone to it.
  std::vector<Bytes> exchange(std::vector<Bytes> messages) override {
    Bytes own = std::exchange(messages[rank()], {});
    Sizes sending;
    for (const Bytes& message : messages) sending.push_back(message.size());
    // Each size goes with the sender's longest, so that all agree on the rounds without another collective.
    std::uint64_t longest = std::ranges::max(sending);
    std::vector<std::array<std::uint64_t, 2>> announced;
    for (const std::uint64_t length : sending) announced.push_back({length, longest});
    std::vector<std::array<std::uint64_t, 2>> heard(size());
    MPI_Alltoall(announced.data(), 2, MPI_UINT64_T, heard.data(), 2, MPI_UINT64_T, MPI_COMM_WORLD);
    Sizes receiving;
    for (const auto& [length, their_longest] : heard) {
      receiving.push_back(length);
      longest = std::max(longest, their_longest);
    }
    for (std::uint64_t start = 0; start < longest; start += step()) {
      out_.plan(sending, start, step());
      in_.plan(receiving, start, step());
      out_.copy_from(messages);
      MPI_Alltoallv(out_.buffer.data(), out_.counts.data(), out_.offsets.data(), MPI_BYTE, in_.buffer.data(),
                    in_.counts.data(), in_.offsets.data(), MPI_BYTE, MPI_COMM_WORLD);
      in_.copy_to(messages);
      bytes_sent_ += static_cast<std::uint64_t>(out_.offsets.back());
    }
    for (std::size_t r = 0; r < size(); ++r) messages[r].resize(receiving[r]);
    messages[rank()] = std::move(own);
    return messages;
  }

  std::vector<Bytes> all_gather(Bytes message) override {
    const std::uint64_t length = message.size();
    Sizes sizes(size());
    MPI_Allgather(&length, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
    std::vector<Bytes> messages(size());
    for (std::uint64_t start = 0; start < std::ranges::max(sizes); start += step()) {
      in_.plan(sizes, start, step());
      MPI_Allgatherv(message.data() + std::min(start, length), in_.counts[rank()], MPI_BYTE,
                     in_.buffer.data(), in_.counts.data(), in_.offsets.data(), MPI_BYTE, MPI_COMM_WORLD);
      in_.copy_to(messages);
    }
    bytes_sent_ += length * (size() - 1);
    return messages;
  }

 private:
  /// Bytes per rank in one round, chosen so that the offsets also stay below `piece_bytes_`.
  std::uint64_t step() const { return std::max<std::uint64_t>(1, piece_bytes_ / size()); }

  template <class T>
  void allreduce(std::span<T> values, MPI_Datatype type) {
    const std::size_t piece = std::max<std::size_t>(1, piece_bytes_ / sizeof(T));
    for (std::size_t start = 0; start < values.size(); start += piece) {
      const auto count = static_cast<int>(std::min(piece, values.size() - start));
      MPI_Allreduce(MPI_IN_PLACE, &values[start], count, type, MPI_SUM, MPI_COMM_WORLD);
    }
    bytes_sent_ += 2 * values.size_bytes() * (size() - 1) / size();  // Assumes a ring, the optimum.
  }

  std::size_t piece_bytes_;
  Round out_;
  Round in_;
  int rank_ = 0;
  int size_ = 1;
  bool allows_threads_ = false;
  std::uint64_t bytes_sent_ = 0;
};

std::size_t environment_number(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? 0 : parse_number<std::size_t>(value).value_or(0);
}

}  // namespace

bool started_by_launcher() {
  return std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr || std::getenv("PMIX_RANK") != nullptr;
}

std::optional<std::string> foreign_launcher() {
  if (started_by_launcher()) return std::nullopt;
  for (const char* name : {"PMI_SIZE", "MV2_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const std::size_t processes = environment_number(name); processes > 1)
      return fmt::format("{}={}", name, processes);
  }
  return std::nullopt;
}

std::unique_ptr<Communicator> join_world(std::size_t piece_bytes) {
  if (started_by_launcher()) return std::make_unique<MpiWorld>(piece_bytes);
  return std::make_unique<SingleProcess>();
}

void abort_world(int status) {
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace adlda
