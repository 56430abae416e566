#pragma once

#include <string_view>
#include <vector>

#include "text/vocabulary.h"

namespace adlda {

/// A learned word is at most this many of the word breaker's pieces.
constexpr std::size_t max_learned_pieces = 5;
/// Five common Chinese characters.
constexpr std::size_t max_learned_bytes = 15;

/// Joins adjacent `pieces` that together spell a word of `learned`, by greedy longest match from the left.
void join_learned(const Vocabulary& learned, std::vector<std::string_view>& pieces);

}  // namespace adlda
