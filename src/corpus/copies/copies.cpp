#include "corpus/copies/copies.h"

#include <boost/sort/spreadsort/integer_sort.hpp>
#include <numeric>

#include "base/hash.h"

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

/// The entries of `parts` whose key may occur twice, sorted by key and document. Few do, so filtering first
/// avoids sorting them all.
std::vector<SketchedDocument> sharing_keys(const std::vector<Bytes>& parts, BandSlice slice) {
  const auto for_each = [&](auto visit) {
    for (const Bytes& part : parts) {
      for (ByteReader in(part); !in.done();) visit(in.fixed<SketchedDocument>());
    }
  };
  std::size_t bytes = 0;
  for (const Bytes& part : parts) bytes += part.size();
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

/// For each rank, a message that lists which of its documents are duplicates or members of a crowd.
std::vector<Bytes> verdicts_on(std::span<const SketchedDocument> sorted, std::size_t band,
                               const Sharding& sharding, std::size_t num_ranks) {
  std::vector<Bytes> verdicts(num_ranks);
  while (!sorted.empty()) {
    std::size_t size = 1;
    while (size < sorted.size() && sorted[size].sketch.band(band) == sorted[0].sketch.band(band)) ++size;
    for (std::size_t i = 0; i < size; ++i) {
      const bool is_copy = is_near_earlier(sorted.first(i + 1));
      if (!is_copy && size < min_crowd) continue;
      Bytes& part = verdicts[sharding.rank_of(sorted[i].document)];
      put_varint(part, sorted[i].document);
      put_fixed(part, is_copy);
    }
    sorted = sorted.subspan(size);
  }
  return verdicts;
}

/// For each shard, one byte per document with its slice of `band`. Bytes are fast to scan.
std::vector<Bytes> slices_of(const Sketches& sketches, std::size_t band, std::uint32_t num_slices) {
  std::vector<Bytes> slices;
  for (const std::vector<Sketch>& shard : sketches) {
    std::ranges::transform(shard, slices.emplace_back(shard.size(), '\0').begin(), [&](const Sketch& sketch) {
      return static_cast<char>(sketch.empty() ? num_slices : sketch.band(band) & (num_slices - 1));
    });
  }
  return slices;
}

std::vector<Bytes> dealt_by_key(const Sketches& sketches, const std::vector<Bytes>& slices, BandSlice slice,
                                const Sharding& sharding, std::size_t num_ranks) {
  std::vector<Bytes> parts(num_ranks);
  for (std::size_t local = 0; local < sketches.size(); ++local) {
    // Listing them first lets the sketches' cache misses overlap.
    std::vector<std::size_t> listed;
    for (std::size_t at = 0; (at = slices[local].find(static_cast<char>(slice.slice), at)) != Bytes::npos;
         ++at)
      listed.push_back(at);
    for (const std::size_t index : listed) {
      const Sketch& sketch = sketches[local][index];
      put_fixed(parts[slice.key(sketch) * num_ranks >> slice.key_bits()],
                SketchedDocument{sharding.document_at(local, index), sketch});
    }
  }
  return parts;
}

/// Collective. Flags duplicates in `is_copy`, and returns the members of crowds that are not flagged.
DocumentFlags search_bands(const Sketches& sketches, DocumentFlags& is_copy, const Sharding& sharding,
                           Workers workers) {
  Communicator& ranks = workers.ranks;
  DocumentFlags in_crowd;
  std::int64_t num_local = 0;
  for (const std::vector<Sketch>& shard : sketches) {
    in_crowd.emplace_back(shard.size());
    num_local += std::ssize(shard) - std::ranges::count_if(shard, &Sketch::empty);
  }
  if (is_copy.empty()) is_copy = in_crowd;
  const std::size_t documents_per_rank = static_cast<std::size_t>(sum_over(ranks, num_local)) / ranks.size();
  const auto num_slices = static_cast<std::uint32_t>(
      std::min(max_slices, std::bit_floor(1 + documents_per_rank / documents_per_slice)));

  for (std::size_t band = 0; band < Sketch::num_bands; ++band) {
    stop_if_requested(workers, "while looking for copies");
    const std::vector<Bytes> slices = slices_of(sketches, band, num_slices);
    for (BandSlice slice{band, 0, num_slices}; slice.slice < num_slices; ++slice.slice) {
      const std::vector<SketchedDocument> sorted =
          sharing_keys(ranks.exchange(dealt_by_key(sketches, slices, slice, sharding, ranks.size())), slice);
      for (const Bytes& part : ranks.exchange(verdicts_on(sorted, band, sharding, ranks.size()))) {
        for (ByteReader in(part); !in.done();) {
          const std::uint64_t document = in.varint();
          (in.fixed<bool>()
               ? is_copy
               : in_crowd)[sharding.local_shard_of(document)][sharding.index_in_shard(document)] = true;
        }
      }
    }
  }
  for (std::size_t local = 0; local < in_crowd.size(); ++local) {
    for (std::size_t index = 0; index < in_crowd[local].size(); ++index)
      in_crowd[local][index] = in_crowd[local][index] && !is_copy[local][index];
  }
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
