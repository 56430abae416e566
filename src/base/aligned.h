#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <vector>

namespace adlda {

constexpr std::size_t cache_line = 64;

/// Aligns to cache lines, for vector loads. Large arrays get huge pages, since kernels visit them at random.
template <class T>
struct AlignedAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming): the standard's name.
  static constexpr std::size_t huge_page = std::size_t{2} << 20;

  AlignedAllocator() = default;
  template <class U>
  explicit AlignedAllocator(const AlignedAllocator<U>& /*other*/) {}
  bool operator==(const AlignedAllocator&) const = default;

  static std::align_val_t alignment(std::size_t count) {
    return std::align_val_t{count * sizeof(T) >= huge_page ? huge_page : cache_line};
  }
  T* allocate(std::size_t count) {
    void* memory = ::operator new(count * sizeof(T), alignment(count));
    if (count * sizeof(T) >= huge_page) ::madvise(memory, count * sizeof(T), MADV_HUGEPAGE);
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, std::size_t count) { ::operator delete(memory, alignment(count)); }
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

constexpr std::size_t divide_up(std::size_t number, std::size_t unit) { return (number + unit - 1) / unit; }
constexpr std::size_t round_up(std::size_t number, std::size_t unit) {
  return divide_up(number, unit) * unit;
}

}  // namespace adlda
