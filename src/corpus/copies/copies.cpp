#include "corpus/copies/copies.h"

#include <boost/sort/spreadsort/integer_sort.hpp>
#include <numeric>

#include "base/hash.h"
#include "base/shuffle.h"

namespace adlda {
namespace {

/// Repeats of a word beyond this are ignored, so that a huge count costs no time.
constexpr float max_tokens_of_word = 64;
/// A band is searched one slice of its values at a time: more slices take less memory but more exchanges.
constexpr std::size_t max_slices = 16;
constexpr std::size_t documents_per_slice = std::size_t{1} << 17;
/// A bucket is the documents that agree on a band. Each is compared with the bucket's first and with at most
/// this many predecessors, which keeps the time linear.
constexpr std::size_t max_comparisons = 64;
/// Replacing a tenth of a document's words gives a sketch distance of 5.8 on average. A bucket of more than
/// `many` offers more chances of a false match, so its threshold is stricter.
constexpr std::size_t max_distance = 11;
constexpr std::size_t max_distance_among_many = 8;
constexpr std::size_t many = 3;
/// A bucket of at least this size is a "crowd". Its members are searched again with a second seed.
constexpr std::size_t min_crowd = 16;

struct SketchedDocument {
  std::uint64_t document;
  Sketch sketch;
};

/// The values of one band whose lowest bits equal `slice`.
struct BandSlice {
  std::size_t band;
  std::uint32_t slice;
  std::uint32_t num_slices;

  std::uint32_t key(const Sketch& sketch) const { return sketch.band(band) >> std::countr_zero(num_slices); }
  std::size_t key_bits() const { return Sketch::band_bits - std::countr_zero(num_slices); }
};

/// The entries of `inbox` whose key may occur twice, sorted by key and document. Few do, so filtering first
/// avoids sorting them all.
std::vector<SketchedDocument> sharing_keys(const Inbox& inbox, BandSlice slice) {
  const auto for_each = [&](auto visit) {
    inbox.for_each([&](ByteReader& in) { visit(in.fixed<SketchedDocument>()); });
  };
  const std::size_t bytes = inbox.num_bytes();
  const std::size_t mask = std::min(std::size_t{1} << slice.key_bits(), std::bit_ceil(bytes + 1)) - 1;
  struct Bits {
    std::uint32_t once = 0;
    std::uint32_t twice = 0;
  };
  std::vector<Bits> seen(mask / 32 + 1);
  for_each([&](const SketchedDocument& entry) {
    const std::size_t key = slice.key(entry.sketch) & mask;
    Bits& bits = seen[key / 32];
    bits.twice |= bits.once & 1U << key % 32;
    bits.once |= 1U << key % 32;
  });
  std::vector<SketchedDocument> shared;
  for_each([&](const SketchedDocument& entry) {
    const std::size_t key = slice.key(entry.sketch) & mask;
    if ((seen[key / 32].twice >> key % 32 & 1) != 0) shared.push_back(entry);
  });
  const auto order_of = [&](const SketchedDocument& entry) {
    return std::uint64_t{entry.sketch.band(slice.band)} << (64 - Sketch::band_bits) | entry.document;
  };
  boost::sort::spreadsort::integer_sort(
      shared.begin(), shared.end(),
      [&](const auto& entry, unsigned shift) { return order_of(entry) >> shift; },
      [&](const auto& a, const auto& b) { return order_of(a) < order_of(b); });
  return shared;
}

/// Whether the last document of `bucket` is a near-duplicate of an earlier one.
bool is_near_earlier(std::span<const SketchedDocument> bucket) {
  const auto is_near = [&](const SketchedDocument& earlier) {
    return bucket.back().sketch.distance(earlier.sketch) <=
           (bucket.size() > many ? max_distance_among_many : max_distance);
  };
  const std::span before = bucket.first(bucket.size() - 1);
  return !before.empty() &&
         (is_near(before[0]) ||
          std::ranges::any_of(before.last(std::min(before.size(), max_comparisons)), is_near));
}

/// Tells each shard which of its documents are duplicates or members of a crowd.
void give_verdicts(std::span<const SketchedDocument> sorted, std::size_t band, Outbox& by_shard) {
  while (!sorted.empty()) {
    std::size_t size = 1;
    while (size < sorted.size() && sorted[size].sketch.band(band) == sorted[0].sketch.band(band)) ++size;
    for (std::size_t i = 0; i < size; ++i) {
      const bool is_copy = is_near_earlier(sorted.first(i + 1));
      if (!is_copy && size < min_crowd) continue;
      Bytes& part = by_shard[sorted[i].document % by_shard.size()];
      put_varint(part, sorted[i].document / by_shard.size());
      put_fixed(part, is_copy);
    }
    sorted = sorted.subspan(size);
  }
}

/// One byte per document with its slice of `band`. Bytes are fast to scan.
Bytes slices_of(std::span<const Sketch> shard, std::size_t band, std::uint32_t num_slices) {
  Bytes slices(shard.size(), '\0');
  std::ranges::transform(shard, slices.begin(), [&](const Sketch& sketch) {
    return static_cast<char>(sketch.empty() ? num_slices : sketch.band(band) & (num_slices - 1));
  });
  return slices;
}

void deal_by_key(std::span<const Sketch> shard, std::size_t local, const Bytes& slices, BandSlice slice,
                 const Sharding& sharding, const EqualParts& parts, Outbox& outbox) {
  // Listing them first lets the sketches' cache misses overlap.
  std::vector<std::size_t> listed;
  for (std::size_t at = 0; (at = slices.find(static_cast<char>(slice.slice), at)) != Bytes::npos; ++at)
    listed.push_back(at);
  for (Bytes& part : outbox) part.reserve(listed.size() * sizeof(SketchedDocument) * 5 / 4 / outbox.size());
  for (const std::size_t index : listed) {
    put_fixed(outbox[parts.of(scramble(slice.key(shard[index])))],
              SketchedDocument{sharding.document_at(local, index), shard[index]});
  }
}

/// Collective. Flags duplicates in `is_copy`, and returns the members of crowds that are not flagged.
DocumentFlags search_bands(const Sketches& sketches, DocumentFlags& is_copy, const Sharding& sharding,
                           Workers workers) {
  const EqualParts parts(workers);
  std::atomic<std::int64_t> num_local = 0;
  workers.threads.for_each(sketches.size(), [&](std::size_t local, std::size_t) {
    num_local += std::ssize(sketches[local]) - std::ranges::count_if(sketches[local], &Sketch::empty);
  });
  const auto num_documents = static_cast<std::size_t>(sum_over(workers.ranks, num_local));
  const auto num_slices = static_cast<std::uint32_t>(
      std::min(max_slices, std::bit_floor(1 + num_documents / parts.size / documents_per_slice)));

  std::vector<Outbox> verdicts(parts.num_local, Outbox(sharding.num_shards()));
  std::vector<Bytes> slices(sketches.size());
  for (std::size_t band = 0; band < Sketch::num_bands && num_documents > 0; ++band) {
    stop_if_requested(workers, "while looking for copies");
    for (BandSlice slice{band, 0, num_slices}; slice.slice < num_slices; ++slice.slice) {
      std::vector<Inbox> dealt =
          shuffle(workers, sketches.size(), parts.size, [&](std::size_t local, std::size_t, Outbox& outbox) {
            if (slice.slice == 0) slices[local] = slices_of(sketches[local], band, num_slices);
            deal_by_key(sketches[local], local, slices[local], slice, sharding, parts, outbox);
          });
      workers.threads.for_each(dealt.size(), [&](std::size_t part, std::size_t) {
        give_verdicts(sharing_keys(std::exchange(dealt[part], {}), slice), band, verdicts[part]);
      });
    }
  }

  const std::vector<Inbox> by_shard = deliver(std::move(verdicts), sharding.num_shards(), workers);
  DocumentFlags in_crowd(sketches.size());
  is_copy.resize(sketches.size());
  workers.threads.for_each(sketches.size(), [&](std::size_t local, std::size_t) {
    in_crowd[local].resize(sketches[local].size());
    is_copy[local].resize(sketches[local].size());
    by_shard[local].for_each([&](ByteReader& in) {
      const std::size_t index = in.varint();
      if (in.fixed<bool>()) is_copy[local][index] = true;
      in_crowd[local][index] = !is_copy[local][index];
    });
  });
  return in_crowd;
}

}  // namespace

Sketcher::Sketcher(const Vocabulary& words, std::uint64_t seed, std::size_t longest_exact)
    : longest_exact_(longest_exact) {
  for (std::size_t word = 0; word < words.size(); ++word)
    words_.push_back({static_cast<std::uint32_t>(hash_bytes(words[word_at(word)], seed))});
}

Sketch Sketcher::of(std::span<const Term> terms) {
  for (const Term& term : terms) words_[to_index(term.word)].tokens += static_cast<float>(term.weight);
  elements_.clear();
  for (const Term& term : terms) {
    Word& word = words_[to_index(term.word)];
    const float tokens = std::min(std::exchange(word.tokens, 0.0F), max_tokens_of_word);
    for (std::uint32_t token = 0; static_cast<float>(token) < tokens; ++token)
      elements_.push_back(token == 0 ? word.hash : static_cast<std::uint32_t>(combine(word.hash, token)));
  }
  if (!elements_.empty() && elements_.size() <= longest_exact_)
    elements_ = {std::accumulate(elements_.begin(), elements_.end(), 0U)};
  return Sketch(elements_);
}

DocumentFlags find_copies(const MakeSketches& make_sketches, const Sharding& sharding, Workers workers) {
  DocumentFlags is_copy;
  const DocumentFlags in_crowd = search_bands(make_sketches(0, nullptr), is_copy, sharding, workers);
  // One pass misses a few percent of near-duplicates, which out of thousands could still fill a topic.
  search_bands(make_sketches(1, &in_crowd), is_copy, sharding, workers);
  return is_copy;
}

}  // namespace adlda
