#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace adlda {

/// The bytes of an array without padding.
template <class T>
std::string_view as_chars(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

/// Links candidates that have identical vectors. Only the first of each chain is indexed, since no bound
/// could prune the others and a search would score them all.
class DuplicateChains {
 public:
  static constexpr std::size_t none = UINT32_MAX;

  /// A chain is sorted by descending `priority`, then by index.
  DuplicateChains(std::size_t size, const std::function<std::string_view(std::size_t)>& bytes_of,
                  const std::function<double(std::size_t)>& priority);

  bool is_first(std::size_t index) const { return is_first_[index]; }
  std::size_t next(std::size_t index) const { return next_[index]; }

 private:
  std::vector<bool> is_first_;
  std::vector<std::uint32_t> next_;
};

}  // namespace adlda
