#pragma once

#include <cstddef>
#include <cstdint>

// The defaults that this interface shares with the command line and Python, which take them from here.
namespace adlda {

inline constexpr std::uint64_t default_seed = 1;
inline constexpr std::size_t default_words = 10;  ///< How many of a topic's words are listed or scored.
inline constexpr double default_min_share = 0.01;
inline constexpr std::size_t default_matches = 10;
inline constexpr double default_topic_weight = 0.15;

}  // namespace adlda
