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
  const WordMap known(corpus.lexicon.words, model.lexicon.words);
  const MixInferrer inferrer(model, {});
  DocumentMixes mixes;
  for (const Documents& shard : corpus.shards) {
    shard.for_each([&](std::size_t, std::vector<Term>& terms) {
      known.translate(terms);
      TopicMix mix = inferrer.of_terms(terms, 0);
      if (mix.shares.empty()) return;
      mixes.shares.push_back(std::move(mix.shares));
      mixes.lengths.push_back(mix.known);
    });
  }
  if (mixes.shares.empty())
    throw InputError("the model knows no word of the corpus", "give text like the training text, or none");
  return mixes;
}

}  // namespace adlda
