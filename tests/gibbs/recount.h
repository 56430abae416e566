#pragma once

#include <map>

#include "gibbs/chain.h"

namespace adlda {

using CountsByCell = std::map<std::pair<WordId, TopicId>, double>;

/// From this rank's documents and their assignments, with none of the sampler's own counting.
inline CountsByCell recount(const Corpus& corpus, Chain& chain) {
  CountsByCell counts;
  for (std::size_t local = 0; local < corpus.shards.size(); ++local) {
    Assignments assignments(chain.shards()[local]);
    corpus.shards[local].for_each([&](std::size_t index, const std::vector<Term>& terms) {
      const TopicId* topic = assignments.of(index).data();
      for (const Term& term : terms) {
        for (int i = 0; i < term.weight; ++i) ++counts[{term.word, *topic++}];
      }
    });
  }
  return counts;
}

inline CountsByCell cells_of(const TopicWordCounts& counts) {
  CountsByCell cells;
  counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    for (const TopicCount cell : row) cells[{word, TopicId{cell.topic}}] = cell.count;
  });
  return cells;
}

}  // namespace adlda
