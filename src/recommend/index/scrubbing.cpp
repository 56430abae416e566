#include "recommend/index/scrubbing.h"

#include <sqlite3.h>

#include <algorithm>
#include <new>
#include <span>
#include <vector>

#include "base/aligned.h"

namespace adlda::sql {
namespace {

/// The bytes between a b-tree page's cell pointers and its cells, as section 1.6 of SQLite's "Database File
/// Format" lays them out. It is empty for any other page. That includes a pointer map, whose first entry may
/// start like an interior page of an index, but then has 0 in place of the number of cells.
std::span<const unsigned char> unused_part(std::span<const unsigned char> page) {
  constexpr unsigned char index_interior = 2;
  constexpr unsigned char index_leaf = 10;
  constexpr unsigned char table_leaf = 13;
  constexpr std::size_t min_page_bytes = 512;
  if (page.size() < min_page_bytes) return {};
  const auto number_at = [&](std::size_t at) { return std::size_t{page[at]} << 8U | page[at + 1]; };
  const bool is_leaf = page[0] == index_leaf || page[0] == table_leaf;
  const std::size_t num_cells = number_at(3);
  if (!is_leaf && (page[0] != index_interior || num_cells == 0)) return {};
  const std::size_t start = (is_leaf ? 8 : 12) + 2 * num_cells;
  const std::size_t end = number_at(5);
  return start < end && end <= page.size() ? page.subspan(start, end - start) : page.first(0);
}

/// It lies after the system's own data for an open file.
struct ScrubbingMethods : sqlite3_io_methods {
  decltype(xWrite) system_write;
};

int write_scrubbed(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) noexcept try {
  const auto system_write = static_cast<const ScrubbingMethods*>(file->pMethods)->system_write;
  const std::span page(static_cast<const unsigned char*>(bytes), static_cast<std::size_t>(size));
  const std::span unused = unused_part(page);
  if (std::ranges::all_of(unused, [](unsigned char byte) { return byte == 0; }))
    return system_write(file, bytes, size, offset);
  std::vector<unsigned char> copy(page.begin(), page.end());
  std::fill_n(copy.begin() + (unused.data() - page.data()), unused.size(), 0);
  return system_write(file, copy.data(), size, offset);
} catch (const std::bad_alloc&) {
  return SQLITE_NOMEM;
}

sqlite3_vfs& system_vfs() {
  static sqlite3_vfs* const vfs = sqlite3_vfs_find(nullptr);
  return *vfs;
}

std::size_t place_of_methods() {
  return round_up(static_cast<std::size_t>(system_vfs().szOsFile), alignof(ScrubbingMethods));
}

int open_scrubbed(sqlite3_vfs* /*own*/, const char* name, sqlite3_file* file, int flags,
                  int* out_flags) noexcept {
  const int status = system_vfs().xOpen(&system_vfs(), name, file, flags, out_flags);
  // The pages in a log have checksums, and so must stay as they are. A removal empties the log.
  if (status != SQLITE_OK || (flags & SQLITE_OPEN_MAIN_DB) == 0) return status;
  auto* const methods = new (reinterpret_cast<char*>(file) + place_of_methods())
      ScrubbingMethods{*file->pMethods, file->pMethods->xWrite};
  methods->xWrite = write_scrubbed;
  file->pMethods = methods;
  return status;
}

}  // namespace

const char* scrubbing_vfs() {
  static const sqlite3_vfs* const registered = [] {
    static sqlite3_vfs vfs = system_vfs();
    vfs.zName = "adlda";
    vfs.szOsFile = static_cast<int>(place_of_methods() + sizeof(ScrubbingMethods));
    vfs.xOpen = open_scrubbed;
    sqlite3_vfs_register(&vfs, /*makeDflt=*/0);
    return &vfs;
  }();
  return registered->zName;
}

}  // namespace adlda::sql
