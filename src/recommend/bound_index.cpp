#include "recommend/bound_index.h"

#include <cmath>
#include <utility>

#include "recommend/term_bounds.h"

namespace adlda {
namespace {

/// A feature in more than this part of the vectors is stored densely. SIMD would beat a list of postings for
/// rarer ones too, but hundreds of Chinese characters would then take a byte for every vector.
constexpr std::size_t dense_from_one_in = 10;
constexpr double max_score_bound = 65535;

}  // namespace

void BoundIndex::allocate_postings(std::span<Cursors> parts) {
  for (Cursors& part : parts) {
    for (std::size_t feature = 0; feature < part.size(); ++feature)
      part[feature] = std::exchange(postings_[feature].size, postings_[feature].size + part[feature]);
  }
  std::size_t num_dense = 0;
  std::size_t num_sparse = 0;
  for (Postings& postings : postings_) {
    postings.is_dense = postings.size * dense_from_one_in > size_;
    std::size_t& end = postings.is_dense ? num_dense : num_sparse;
    postings.start = std::exchange(end, end + (postings.is_dense ? size_ : postings.size));
  }
  dense_.resize(num_dense);
  sparse_.resize(num_sparse);
}

BoundIndex::Scan::Scan(const BoundIndex& index, std::span<const std::pair<FeatureId, double>> query) {
  double sum = 0;
  for (const auto& [feature, value] : query) sum += value;
  // The scale is as large as it can be without a bound overflowing 16 bits. Each term is rounded up twice, so
  // 2 is set aside for each.
  if (sum > 0) scale_ = std::max(0.0, max_score_bound - 2 * static_cast<double>(query.size())) / sum;
  for (const auto& [feature, value] : query) {
    // A word that was first seen after the index was built has no postings.
    if (to_index(feature) >= index.postings_.size()) continue;
    const Postings postings = index.postings_[to_index(feature)];
    Term term{.weight = static_cast<std::uint16_t>(std::ceil(value * scale_)), .dense = {}, .sparse = {}};
    if (postings.is_dense) {
      term.dense = std::span(index.dense_).subspan(postings.start, index.size_);
    } else {
      term.sparse = std::span(index.sparse_).subspan(postings.start, postings.size);
    }
    term.per_block = divide_up(term.sparse.size() * block_size, index.size_ + 1);
    terms_.push_back(term);
  }
}

std::uint16_t BoundIndex::Scan::bound_for(double score) const {
  return static_cast<std::uint16_t>(std::max(1.0, score * scale_ * max_level / 256));
}

void BoundIndex::Scan::find_bounds(std::size_t first, Bounds& bounds) {
  std::ranges::fill(bounds, 0);
  for (const Term& term : terms_) {  // There are more lists than the processor's own prefetcher can follow.
    const auto ahead = std::as_bytes(term.sparse.first(std::min(term.sparse.size(), term.per_block)));
    for (std::size_t at = 0; at < ahead.size(); at += cache_line) __builtin_prefetch(&ahead[at], 0, 2);
  }
  for (Term& term : terms_) {
    const std::uint16_t weight = term.weight;
    const std::span levels = term.dense.first(std::min(block_size, term.dense.size()));
    if (!levels.empty()) add_term_bounds(levels, weight, bounds);
    term.dense = term.dense.subspan(levels.size());

    auto next = term.sparse.begin();
    const auto end = term.sparse.end();
    for (; next != end && next->index < first + block_size; ++next)
      bounds[next->index - first] +=
          static_cast<std::uint16_t>((next->level * weight >> 8U) + 1);  // No level here is 0.
    term.sparse = {next, end};
  }
}

}  // namespace adlda
