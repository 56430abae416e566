#include "corpus/held_out.h"
#include "jobs/inference.h"

namespace adlda {

DocumentMixes mixes_for_pyldavis(const TopicModel& model, const Input& input, Workers workers,
                                 Messages& messages) {
  if (input.paths.empty()) {
    const std::span<const double> totals = model.counts.topic_totals();
    return {{model.topic_shares()}, {std::accumulate(totals.begin(), totals.end(), 0.0)}};
  }
  const Corpus corpus = load_held_out(input, model.text, workers, messages);
  const Analyzer analyzer(model);
  DocumentMixes mixes;
  for (const Documents& shard : corpus.shards) {
    shard.for_each([&](std::size_t, const std::vector<Term>& terms) {
      const BagOfWords words = analyzer.bag_of_words(corpus.lexicon.spelt_out(terms));
      if (words.known.empty()) return;
      mixes.shares.push_back(analyzer.mix(words.known).dense());
      mixes.lengths.push_back(total_weight(words.known));
    });
  }
  if (mixes.shares.empty())
    throw InputError("the model knows no word of the corpus", "give text like the training text, or none");
  return mixes;
}

}  // namespace adlda
