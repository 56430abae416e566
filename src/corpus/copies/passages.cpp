#include "corpus/copies/passages.h"

#include "base/hash.h"
#include "base/shuffle.h"

namespace adlda {
namespace {

/// Passages are searched a slice of their hashes at a time, which bounds the memory.
constexpr std::uint64_t max_passage_slices = 16;
constexpr std::uint64_t passages_per_slice = 700'000;

struct Occurrence {
  std::uint64_t hash;
  std::uint64_t document;
  std::uint64_t place;                                  // In its shard's passages.
  auto operator<=>(const Occurrence&) const = default;  // NOLINT(*-use-nullptr): clang-tidy 14 misreads it.
};

bool is_power_of_four(std::size_t number) {
  return std::has_single_bit(number) && std::countr_zero(number) % 2 == 0;
}

/// Tells each shard the places of its occurrences that do not count.
void list_repeats(std::vector<Occurrence> all, Outbox& by_shard) {
  std::ranges::sort(all);
  for (std::size_t documents = 0, at = 0; at < all.size(); ++at) {
    if (at > 0 && all[at].hash != all[at - 1].hash) documents = 0;
    const bool is_first_in_document = documents == 0 || all[at].document != all[at - 1].document;
    if (!is_first_in_document || !is_power_of_four(++documents))
      put_varint(by_shard[all[at].document % by_shard.size()], all[at].place);
  }
}

Passages listed_among(const Passages& passages, const Inbox& places) {
  std::vector<bool> is_listed(passages.size());
  std::size_t count = 0;
  places.for_each([&](ByteReader& in) {
    is_listed[in.varint()] = true;
    ++count;
  });
  Passages listed;
  listed.reserve(count);
  for (std::size_t place = 0; place < passages.size(); ++place) {
    if (is_listed[place]) listed.push_back(passages[place]);
  }
  return listed;
}

}  // namespace

void add_passage(std::size_t index, std::span<const std::string_view> words, std::size_t first,
                 Passages& passages) {
  if (words.size() < first + 2 || words.size() > UINT16_MAX) return;
  std::uint64_t hash = 0;
  for (const std::string_view word : words.subspan(first)) hash = hash_bytes(word, hash);
  passages.push_back({hash, static_cast<std::uint32_t>(index), static_cast<std::uint16_t>(first),
                      static_cast<std::uint16_t>(words.size() - first)});
}

void find_repeated_passages(std::vector<Passages>& by_shard, const DocumentFlags& is_copy,
                            const Sharding& sharding, Workers workers) {
  const EqualParts parts(workers);
  std::vector<Outbox> repeats(parts.num_local, Outbox(sharding.num_shards()));
  std::int64_t num_own = 0;
  for (const Passages& shard : by_shard) num_own += std::ssize(shard);
  const auto num_passages = static_cast<std::uint64_t>(sum_over(workers.ranks, num_own));
  const std::uint64_t num_slices =
      std::min(max_passage_slices, std::bit_floor(1 + num_passages / passages_per_slice));
  for (std::uint64_t slice = 0; slice < num_slices; ++slice) {
    stop_if_requested(workers, "while looking for copies");
    std::vector<Inbox> dealt =
        shuffle(workers, by_shard.size(), parts.size, [&](std::size_t local, std::size_t, Outbox& outbox) {
          for (Bytes& part : outbox)
            part.reserve(by_shard[local].size() / num_slices / parts.size * sizeof(Occurrence));
          for (std::size_t place = 0; place < by_shard[local].size(); ++place) {
            const Passage& passage = by_shard[local][place];
            if ((passage.hash & (num_slices - 1)) != slice || is_copy[local][passage.index]) continue;
            put_fixed(outbox[parts.of(passage.hash)],
                      Occurrence{passage.hash, sharding.document_at(local, passage.index), place});
          }
        });
    workers.threads.for_each(dealt.size(), [&](std::size_t part, std::size_t) {
      list_repeats(std::exchange(dealt[part], {}).values<Occurrence>(), repeats[part]);
    });
  }
  const std::vector<Inbox> places = deliver(std::move(repeats), sharding.num_shards(), workers);
  workers.threads.for_each(by_shard.size(), [&](std::size_t local, std::size_t) {
    by_shard[local] = listed_among(by_shard[local], places[local]);
  });
}

Documents without_passages(const Documents& documents, std::span<const Passage> repeated,
                           std::vector<bool>& is_copy, Storage storage) {
  Documents thinned(storage);
  std::vector<Term> kept;
  documents.for_each([&](std::size_t index, const std::vector<Term>& terms) {
    kept.clear();
    auto from = terms.begin();
    for (; !repeated.empty() && repeated[0].index == index; repeated = repeated.subspan(1)) {
      kept.insert(kept.end(), from, terms.begin() + repeated[0].first);
      from = terms.begin() + repeated[0].first + repeated[0].size;
    }
    kept.insert(kept.end(), from, terms.end());
    if (kept.empty() && !terms.empty()) is_copy[index] = true;
    thinned.add(is_copy[index] ? terms : kept);
  });
  return thinned;
}

}  // namespace adlda
