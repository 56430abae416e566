#include "evaluate/scoring_text.h"

#include "base/shuffle.h"

namespace adlda {
namespace {

void toggle_documents(std::vector<std::uint64_t>& bits, std::span<const std::uint32_t> documents) {
  for (const std::uint32_t document : documents) bits[document / 64] ^= std::uint64_t{1} << (document % 64);
}

}  // namespace

ScoringText::ScoringText(const Corpus& corpus, Workers workers, std::uint64_t max_documents)
    : workers_(workers), words_(corpus.lexicon.words) {
  // Each shard lists the words of its sampled documents, with this after each.
  constexpr WordId end_of_document{UINT32_MAX};
  std::vector<std::vector<WordId>> sample(corpus.shards.size());
  for_each_on_all_ranks(workers, sample.size(), [&](std::size_t local, std::size_t) {
    std::vector<WordId> words;
    corpus.shards[local].for_each([&](std::size_t index, const std::vector<Term>& terms) {
      if (combine(corpus.sharding.document_at(local, index)) % corpus.totals.documents >= max_documents ||
          corpus.is_left_out(local, index))
        return;
      for (const Term& term : terms) words.push_back(term.word);
      words.push_back(end_of_document);
    });
    sample[local] = std::move(words);
  });
  starts_.resize(words_.size() + 2);
  for (const std::vector<WordId>& words : sample) {
    for (const WordId word : words) ++(word == end_of_document ? num_local_ : starts_[to_index(word) + 2]);
  }
  num_documents_ = static_cast<std::uint64_t>(sum_over(workers.ranks, static_cast<std::int64_t>(num_local_)));

  // A counting sort. Word w's cursor is starts_[w + 1], which therefore ends as the start of word w + 1.
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  postings_.resize(starts_.back());
  for (std::uint32_t document = 0; const std::vector<WordId>& words : sample) {
    for (const WordId word : words) {
      if (word == end_of_document) {
        ++document;
      } else {
        postings_[starts_[to_index(word) + 1]++] = document;
      }
    }
  }
  for (std::size_t word = 0; word < words_.size(); ++word) {
    const auto documents = documents_with(word_at(word));
    if (documents.size() > num_local_ / 128 + 64)
      toggle_documents(common_[word_at(word)] = Bits(divide_up(num_local_, 64)), documents);
  }
}

std::span<const std::uint32_t> ScoringText::documents_with(std::optional<WordId> word) const {
  if (!word) return {};
  return std::span(postings_).subspan(starts_[to_index(*word)],
                                      starts_[to_index(*word) + 1] - starts_[to_index(*word)]);
}

// For each pair, the rarer word's documents are looked up in a bit set of the commoner word's.
void ScoringText::count_list(const std::vector<std::string>& list, Bits& scratch,
                             std::span<std::int64_t> counts) const {
  std::vector<std::optional<WordId>> ids;
  ids.reserve(list.size());
  for (const std::string& word : list) ids.push_back(words_.find(word));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    if (!ids[i]) continue;
    const auto marked = documents_with(ids[i]);
    const auto common = common_.find(*ids[i]);
    if (common == common_.end()) toggle_documents(scratch, marked);
    const Bits& bits = common == common_.end() ? scratch : common->second;
    counts[i * ids.size() + i] = std::ssize(marked);
    for (std::size_t j = 0; j < ids.size(); ++j) {
      const auto probes = documents_with(ids[j]);
      if (std::pair(probes.size(), j) >= std::pair(marked.size(), i)) continue;
      std::uint64_t both = 0;
      for (const std::uint32_t document : probes) both += bits[document / 64] >> (document % 64) & 1;
      counts[std::max(i, j) * ids.size() + std::min(i, j)] = static_cast<std::int64_t>(both);
    }
    if (common == common_.end()) toggle_documents(scratch, marked);
  }
}

std::vector<PairCounts> ScoringText::count_pairs(const WordLists& lists) const {
  std::vector<std::size_t> starts{0};
  for (const auto& list : lists) starts.push_back(starts.back() + list.size() * list.size());
  std::vector<std::int64_t> all(starts.back());
  const auto counts_of = [&](std::size_t list) {
    return std::span(all).subspan(starts[list], starts[list + 1] - starts[list]);
  };
  std::vector<Bits> scratch(workers_.threads.size());
  workers_.threads.for_each(lists.size(), [&](std::size_t list, std::size_t worker) {
    scratch[worker].resize(divide_up(num_local_, 64));
    count_list(lists[list], scratch[worker], counts_of(list));
  });
  workers_.ranks.allreduce_sum(all);
  std::vector<PairCounts> counts;
  for (std::size_t list = 0; list < lists.size(); ++list)
    counts.emplace_back(counts_of(list).begin(), counts_of(list).end());
  return counts;
}

}  // namespace adlda
