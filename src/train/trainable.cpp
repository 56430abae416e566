#include "train/trainable.h"

#include <fmt/format.h>

#include "options/table.h"

namespace adlda {
namespace {

/// A word's count in a topic is summed over all shards, so the limit is on the word's tokens in all of them.
void check_word_totals(const Corpus& corpus, Communicator& ranks) {
  if (corpus.totals.tokens < INT32_MAX / 2) return;  // No rounding doubles so many.
  std::vector<std::int64_t> totals(corpus.lexicon.size());
  for (const Documents& shard : corpus.shards) {
    shard.for_each([&](std::size_t, std::vector<Term>& terms) {
      round_weights(terms);
      for (const Term& term : terms) totals[to_index(term.word)] += static_cast<std::int64_t>(term.weight);
    });
  }
  ranks.allreduce_sum(totals);
  run_on_all_ranks(ranks, [&] {
    const auto most = std::ranges::max_element(totals);
    if (*most <= INT32_MAX) return;
    throw InputError(
        fmt::format("the word {} has {} tokens, past the limit of {}",
                    excerpt(corpus.lexicon.words[word_at(most - totals.begin())]), *most, INT32_MAX),
        fmt::format("drop it with {} or {}, or scale the counts down", opt::stopwords, opt::max_share));
  });
}

}  // namespace

void check_trainable(const Corpus& corpus, const std::string& name, const Family& family,
                     Communicator& ranks) {
  run_on_all_ranks(ranks, [&] {
    if (corpus.totals.documents > corpus.totals.empty_documents) return;
    throw InputError(
        fmt::format("{}: nothing to train on: {}", name,
                    corpus.totals.documents == 0 ? "there are no documents" : "no document has a word"),
        fmt::format("check the file, {}, and the filters {}, {} and {}", opt::format, opt::min_docs,
                    opt::max_share, opt::stopwords));
  });
  if (family.has_whole_counts) check_word_totals(corpus, ranks);
}

}  // namespace adlda
