// A library to preload, for faults that no test machine has of its own.
#include <dlfcn.h>
#include <poll.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>

namespace {

template <class Function>
Function* original(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

/// Raises FAULT_SIGNAL at call number FAULT_COUNT of the kind FAULT_CALL, so that a stop comes at a chosen
/// moment.
void count_call(const char* kind) {
  static long calls = 0;
  const char* const chosen = std::getenv("FAULT_CALL");
  if (chosen == nullptr || std::strcmp(chosen, kind) != 0 || gettid() != getpid()) return;
  if (std::strcmp(program_invocation_short_name, "adlda") != 0) return;
  if (++calls == std::atol(std::getenv("FAULT_COUNT"))) std::raise(std::atoi(std::getenv("FAULT_SIGNAL")));
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" int poll(pollfd* requests, nfds_t count, int patience) {
  if (count == 1 && patience > 0) count_call("read");
  return original<decltype(poll)>("poll")(requests, count, patience);
}

extern "C" int fsync(int descriptor) {
  count_call("save");
  return original<decltype(fsync)>("fsync")(descriptor);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

/// Training looks at the clock in every step.
std::chrono::steady_clock::time_point std::chrono::steady_clock::now() noexcept {
  count_call("clock");
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time_point(seconds(time.tv_sec) + nanoseconds(time.tv_nsec));
}

/// As an MPI library without support for threads.
// NOLINTNEXTLINE(readability-identifier-naming): the name is MPI's.
extern "C" int MPI_Init_thread(int* argc, char*** argv, int wanted, int* given) {
  const int result = original<decltype(MPI_Init_thread)>("MPI_Init_thread")(argc, argv, wanted, given);
  if (std::getenv("FAULT_NO_THREADS") != nullptr) *given = 0;
  return result;
}

/// As on NFS or Lustre without locks.
extern "C" int flock(int descriptor, int operation) {
  const char* const error = std::getenv("FAULT_FLOCK_ERRNO");
  if (error == nullptr) return original<decltype(flock)>("flock")(descriptor, operation);
  errno = std::atoi(error);
  return -1;
}

/// Every file is on a file system of the type FAULT_FILE_SYSTEM.
extern "C" int statfs(const char* path, struct statfs* status) {  // NOLINT(readability-inconsistent-*)
  const int result = original<int(const char*, struct statfs*)>("statfs")(path, status);
  if (const char* const type = std::getenv("FAULT_FILE_SYSTEM")) status->f_type = std::atol(type);
  return result;
}

/// One rank gets no large aligned array, such as a trainer's tables.
void* operator new(
    std::size_t size,
    std::align_val_t alignment) {  // NOLINT(misc-new-delete-overloads): the library's calls free.
  const char* const starved = std::getenv("FAULT_STARVED_RANK");
  const char* const rank = std::getenv("OMPI_COMM_WORLD_RANK");
  const bool fails =
      starved != nullptr && rank != nullptr && std::strcmp(starved, rank) == 0 && size > 4'000'000;
  void* memory = nullptr;
  if (fails || posix_memalign(&memory, static_cast<std::size_t>(alignment), size) != 0)
    throw std::bad_alloc();
  return memory;
}
