#pragma once

#include <cstddef>
#include <cstdint>

// Limits on input, each far above realistic use. docs/input.md lists them.
namespace adlda {

constexpr std::size_t max_record_bytes = std::size_t{64} << 20;
constexpr std::size_t max_list_bytes = std::size_t{256} << 20;  // A stop list or a dictionary.
constexpr double max_count = 1e8;
/// For word and document ids, and the totals that a header declares.
constexpr std::uint64_t max_id = 2'000'000'000;
constexpr std::size_t max_name_bytes = 4096;  // A record's own id or group.
constexpr std::size_t max_columns = 100'000;
constexpr int max_json_depth = 200;

}  // namespace adlda
