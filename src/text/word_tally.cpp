#include "text/word_tally.h"

#include <algorithm>
#include <utility>

#include "base/hash.h"
#include "base/shuffle.h"

namespace adlda {

Bytes sum_tallies(std::span<const WordTally> tallies, double least, Workers workers) {
  const EqualParts parts(workers);
  std::vector<Inbox> inboxes =
      shuffle(workers, tallies.size(), parts.size, [&](std::size_t sender, std::size_t, Outbox& outbox) {
        const WordTally& tally = tallies[sender];
        for (std::size_t index = 0; index < tally.counts.size(); ++index) {
          const CountedWord found{tally.words[word_at(index)], tally.counts[index]};
          if (found.count > 0) found.write(outbox[parts.of(hash_bytes(found.word))]);
        }
      });
  std::vector<Bytes> runs(inboxes.size());
  for_each_on_all_ranks(workers, runs.size(), [&](std::size_t part, std::size_t) {
    WordTally sum;
    std::exchange(inboxes[part], {}).for_each([&](ByteReader& in) {
      const CountedWord found = CountedWord::read(in);
      sum.add(found.word, found.count);
    });
    std::vector<CountedWord> kept;
    for (std::size_t index = 0; index < sum.counts.size(); ++index) {
      if (static_cast<double>(sum.counts[index]) >= least)
        kept.push_back({sum.words[word_at(index)], sum.counts[index]});
    }
    std::sort(kept.begin(), kept.end());
    for (const CountedWord& word : kept) word.write(runs[part]);
  });
  Bytes share;
  for (const Bytes& run : runs) share += run;
  return share;
}

}  // namespace adlda
