// A library to preload, for faults that no test machine has of its own.
#include <dlfcn.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>

/// As on NFS or Lustre without locks.
extern "C" int flock(int descriptor, int operation) {
  const char* const error = std::getenv("FAULT_FLOCK_ERRNO");
  if (error == nullptr)
    return reinterpret_cast<int (*)(int, int)>(dlsym(RTLD_NEXT, "flock"))(descriptor, operation);
  errno = std::atoi(error);
  return -1;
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
