#pragma once

#include <string_view>
#include <vector>

#include "text/vocabulary.h"

// The steps that join the word breaker's pieces into words. The pieces are views of one text, in order.
namespace adlda {

/// A learned word is at most this many of the word breaker's pieces.
constexpr std::size_t max_learned_pieces = 5;
/// Five common Chinese characters.
constexpr std::size_t max_learned_bytes = 15;
constexpr std::size_t max_phrase_words = 3;

/// Joins neighbours that together spell a word or phrase of `learned`, by greedy longest match from the left.
void join_learned(const Vocabulary& learned, std::vector<std::string_view>& pieces);

/// C++, C# and H&M.
void join_symbols(std::string_view text, std::vector<std::string_view>& pieces);

/// Joins what would otherwise be dropped: a letter and a character, as in B站, and two or three stray
/// characters, which are mostly a name. Function words and those of `kept` stay alone.
void join_strays(const Vocabulary& kept, std::vector<std::string_view>& pieces);

}  // namespace adlda
