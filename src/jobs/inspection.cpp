#include "jobs/inspection.h"

#include <cmath>
#include <unordered_map>

#include "corpus/held_out.h"
#include "jobs/new_text.h"

namespace adlda {

std::uint64_t Inspection::length_quantile(double share) const {
  std::uint64_t reached = 0;
  for (const auto& [length, documents] : lengths) {
    reached += documents;
    if (static_cast<double>(reached) >= share * static_cast<double>(counted_documents)) return length;
  }
  return 0;
}

Inspection inspect_corpus(const Input& input, bool with_lengths, Workers workers, Messages& messages) {
  RecordStream records = read_new_text(input, {}, workers, messages);
  LoadOptions load = shard_for_each_thread(workers);
  load.count_copies = true;
  const Corpus corpus = load_corpus(records, load, workers);
  Inspection inspection{corpus.totals, corpus.lexicon.num_documents, corpus.lexicon.size(), {}, {}};
  for (std::size_t word = 0; word < std::min<std::size_t>(20, corpus.lexicon.size()); ++word) {
    inspection.commonest.push_back(
        {std::string(corpus.lexicon.words[word_at(word)]), corpus.lexicon.document_frequencies[word]});
  }

  if (!with_lengths) return inspection;

  std::unordered_map<std::uint64_t, std::uint64_t> local;
  for (std::size_t shard = 0; shard < corpus.shards.size(); ++shard) {
    corpus.shards[shard].for_each([&](std::size_t index, const std::vector<Term>& terms) {
      if (!corpus.is_left_out(shard, index)) ++local[std::llround(total_weight(terms))];
    });
  }
  Bytes mine;
  for (const auto& [length, documents] : local) {
    put_varint(mine, length);
    put_varint(mine, documents);
  }
  for (const Bytes& part : workers.ranks.all_gather(mine)) {
    for (ByteReader in(part); !in.done();) {
      const std::uint64_t length = in.varint();
      inspection.lengths[length] += in.varint();
    }
  }
  return inspection;
}

}  // namespace adlda
