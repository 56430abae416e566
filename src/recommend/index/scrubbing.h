#pragma once

#include <cstdint>

namespace adlda::sql {

/// The name of an SQLite VFS that is the system's own, except that it clears the unused middle of each page
/// that it writes to a database's file.
///
/// `PRAGMA secure_delete` clears a deleted row. But when SQLite moves a row to another page, it may leave a
/// copy in the unused part of the old one, which would outlast the row. VACUUM removes those too, but takes
/// seconds.
const char* scrubbing_vfs();

/// A page of rows is known by its first byte. Any other page starts with a page number, whose first byte is
/// smaller in a database of no more than this many pages. That is 128 GiB.
constexpr std::int64_t max_pages = (1 << 25) - 1;

}  // namespace adlda::sql
