#include "gibbs/init/split_merge.h"

#include <set>

#include "gibbs/recount.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {
namespace {

constexpr std::size_t num_themes = 6;
constexpr std::size_t words_each = 20;

/// Document d has theme d % 6 alone. Some are long enough to be stored as rows.
WordIds plain_documents(std::uint64_t seed) {
  RandomStream random(seed);
  WordIds documents(600);
  for (std::size_t d = 0; d < documents.size(); ++d) {
    documents[d].resize(d % 7 == 0 ? 300 : 8 + random.next() % 10);
    for (std::size_t& word : documents[d]) word = d % num_themes * words_each + random.next() % words_each;
  }
  return documents;
}

/// Gives all tokens of document d the topic `topic_of(d)`.
Chain chain_with(const Corpus& corpus, const std::function<std::size_t(std::uint64_t)>& topic_of,
                 Workers workers) {
  Chain chain(corpus.shards, corpus.sharding, {corpus.lexicon.size(), num_themes}, MergeMethod::automatic,
              workers);
  for (std::size_t local = 0; local < corpus.shards.size(); ++local) {
    Assignments assignments(chain.shards()[local]);
    for (std::size_t index = 0; index < corpus.shards[local].size(); ++index)
      std::ranges::fill(assignments.of(index), topic_at(topic_of(corpus.sharding.document_at(local, index))));
    assignments.store();
  }
  chain.recount();
  return chain;
}

}  // namespace

TEST_CASE("split-merge moves join the halves of one theme and separate two themes that share a topic",
          "[gibbs]") {
  const std::uint64_t seed = GENERATE(1, 2, 3, 4);
  Alone alone(2);
  const Corpus corpus = corpus_of(plain_documents(seed), 3, alone.workers());
  // Themes 0 and 1 are both in topic 0, and theme 2 is in topics 1 and 2.
  const auto muddled = [](std::uint64_t d) -> std::size_t {
    const std::size_t theme = d % num_themes;
    return theme < 2 ? 0 : theme == 2 ? 1 + d / num_themes % 2 : theme;
  };
  Chain chain = chain_with(corpus, muddled, alone.workers());
  std::vector alpha{0.2, 0.05, 0.05, 0.1, 0.1, 0.1};
  for (std::uint64_t round = 0; round < 3; ++round)
    split_merge_topics(chain, corpus.shards, corpus.sharding, 0.3, 0.01, &alpha, combine(seed, round),
                       alone.workers());

  const CountsByCell counts = recount(corpus, chain);
  CHECK((cells_of(chain.counts()) == counts));
  std::map<TopicId, std::set<std::size_t>> themes;
  for (const auto& [cell, count] : counts)
    themes[cell.second].insert(std::stoul(std::string(corpus.lexicon.words[cell.first])) / words_each);
  CHECK(themes.size() == num_themes);
  for (const auto& [topic, of_topic] : themes) CHECK(of_topic.size() == 1);
  for (const double value : alpha) CHECK(value == Approx(0.1).margin(0.01));
}

}  // namespace adlda
