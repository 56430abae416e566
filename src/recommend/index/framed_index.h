#pragma once

#include "recommend/index/store.h"

namespace adlda {

/// Reads an index in the framed format that came before the database, into an empty store. That format has
/// each post's words but not its text, so the words are what any model will analyse. `to_instant` converts
/// its times if they are local ones, and may be empty.
void read_framed_index(const std::filesystem::path& path, const std::function<Instant(LocalTime)>& to_instant,
                       Store& store);

}  // namespace adlda
