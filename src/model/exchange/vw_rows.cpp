#include "model/exchange/vw_rows.h"

#include <bit>

namespace adlda {
namespace {

/// Appleby's MurmurHash3, x86_32.
std::uint32_t murmur3(std::string_view bytes, std::uint32_t hash) {
  for (std::size_t at = 0; at < bytes.size(); at += 4) {
    std::uint32_t block = 0;
    const bool is_whole = bytes.copy(reinterpret_cast<char*>(&block), 4, at) == 4;
    hash ^= std::rotl(block * 0xCC9E2D51U, 15) * 0x1B873593U;
    if (is_whole) hash = std::rotl(hash, 13) * 5 + 0xE6546B64U;
  }
  hash ^= static_cast<std::uint32_t>(bytes.size());
  hash = (hash ^ (hash >> 16)) * 0x85EBCA6BU;
  hash = (hash ^ (hash >> 13)) * 0xC2B2AE35U;
  return hash ^ (hash >> 16);
}

}  // namespace

std::uint32_t VwRows::hash(std::string_view name, std::uint32_t base) const {
  if (hash_all || name.empty() || name.find_first_not_of("0123456789") != std::string_view::npos)
    return murmur3(name, base);
  std::uint32_t value = 0;
  for (const char digit : name) value = 10 * value + static_cast<std::uint32_t>(digit - '0');
  return value + base;
}

}  // namespace adlda
