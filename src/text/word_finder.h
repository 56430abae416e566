#pragma once

#include "base/communicator.h"
#include "text/vocabulary.h"

namespace adlda {

/// Chinese words, those and the packaged list's compounds, or phrases of Latin words.
enum class Sought { words, words_and_compounds, phrases };

/// Collective. Finds words and names that the word breaker split up: sequences of pieces that co-occur far
/// more often than by chance, with varied neighbours. docs/words.md gives the rule. They are added to
/// `learned`, in an order that depends on the words alone.
///
/// Each of `texts` is work for one thread. It holds pieces, with an empty one after each run. A run must come
/// only once, however often it was reposted, and it does not matter where.
void find_words(Sought sought, std::span<const Bytes> texts, Vocabulary& learned, Workers workers);

}  // namespace adlda
