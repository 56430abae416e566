// A query is scored a topic at a time in 16-bit integers, over a block of mixes that fits the L1 cache. That
// gives each mix an upper bound, and only those whose bound reaches the best N so far are scored exactly.
// Mixes have too many topics of like shares for the early stops of text search to pay.
#include "recommend/mix_index.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "recommend/term_bounds.h"

namespace adlda {
namespace {

constexpr std::size_t block_size = 4096;
/// Bounds are tested this many at a time.
constexpr std::size_t group_size = 128;
/// A topic in more than one mix of this many is quicker to add as a vector, zeros and all.
constexpr std::size_t dense_from_one_in = 16;
constexpr double top_level = 255;
constexpr std::size_t top_bound = 65535;

std::uint8_t level_of(double root) { return static_cast<std::uint8_t>(std::ceil(root * top_level)); }

bool is_better(const Match& a, const Match& b) {
  return a.score != b.score ? a.score > b.score : a.index < b.index;
}

}  // namespace

MixIndex::MixIndex(const Mixes& mixes) : mixes_(mixes), postings_(max_topics) {
  std::vector<std::size_t> sizes(max_topics);
  for (std::size_t index = 0; index < mixes.size(); ++index) {
    for (const MixEntry entry : mixes[index]) ++sizes[to_index(entry.topic)];
  }
  for (std::size_t topic = 0; topic < max_topics; ++topic) {
    if (sizes[topic] * dense_from_one_in > mixes.size()) postings_[topic].dense.resize(mixes.size());
  }
  for (std::size_t index = 0; index < mixes.size(); ++index) {
    for (const MixEntry entry : mixes[index]) {
      Postings& postings = postings_[to_index(entry.topic)];
      if (postings.dense.empty()) {
        postings.sparse.push_back({static_cast<std::uint32_t>(index), level_of(entry.root)});
      } else {
        postings.dense[index] = level_of(entry.root);
      }
    }
  }
}

/// Scratch space that queries use in turn.
struct MixIndex::Scratch {
  alignas(64) std::array<std::uint16_t, block_size> bounds{};
  std::vector<double> query_roots = std::vector<double>(max_topics);  // By topic.
};

/// One query's way through the blocks.
class MixIndex::Search {
 public:
  Search(const MixIndex& index, const Query& query, std::size_t limit, Scratch& scratch)
      : mixes_(index.mixes_), query_(query), limit_(limit), scratch_(scratch) {
    double sum = 0;
    for (const MixEntry entry : query.mix) sum += entry.root;
    if (sum > 0) scale_ = static_cast<double>(top_bound - query.mix.size()) / sum;  // No bound can overflow.
    for (const MixEntry entry : query.mix) {
      const Postings& postings = index.postings_[to_index(entry.topic)];
      terms_.push_back({static_cast<std::uint16_t>(entry.root * scale_), postings.dense, postings.sparse});
    }
  }

  /// Looks at the block of mixes from `first`. Blocks come in order.
  void visit(std::size_t first) {
    find_bounds(first);
    for (const MixEntry entry : query_.mix) scratch_.query_roots[to_index(entry.topic)] = entry.root;
    for (std::size_t start = 0; start < block_size; start += group_size) {
      const std::span group = std::span(scratch_.bounds).subspan(start, group_size);
      std::uint16_t reached = 0;
      for (const std::uint16_t bound : group) reached |= bound >= least_bound_ ? 1U : 0U;
      for (std::size_t i = 0; reached != 0 && i < group_size; ++i) {
        if (group[i] >= least_bound_) consider(first + start + i);
      }
    }
    for (const MixEntry entry : query_.mix) scratch_.query_roots[to_index(entry.topic)] = 0;
  }

  std::vector<Match> finish() {
    std::ranges::sort_heap(best_, is_better);
    return std::move(best_);
  }

 private:
  /// A topic of the query, with the postings that are still to come.
  struct Term {
    std::uint16_t weight;
    std::span<const std::uint8_t> dense;
    std::span<const Posting> sparse;
  };

  void find_bounds(std::size_t first) {
    const std::span bounds(scratch_.bounds);
    std::ranges::fill(bounds, 0);
    for (Term& term : terms_) {
      const std::uint16_t weight = term.weight;
      const std::span levels = term.dense.first(std::min(block_size, term.dense.size()));
      if (!levels.empty()) add_term_bounds(levels, weight, bounds);
      term.dense = term.dense.subspan(levels.size());
      auto next = term.sparse.begin();
      for (; next != term.sparse.end() && next->index < first + block_size; ++next)
        bounds[next->index - first] += term_bound(next->level, weight);
      term.sparse = {next, term.sparse.end()};
    }
  }

  void consider(std::size_t candidate) {
    Match match{candidate, 0};
    for (const MixEntry entry : mixes_[candidate])
      match.score += entry.root * scratch_.query_roots[to_index(entry.topic)];
    if ((best_.size() == limit_ && !is_better(match, best_.front())) || !query_.allows(candidate)) return;
    best_.push_back(match);
    std::ranges::push_heap(best_, is_better);
    if (best_.size() < limit_) return;
    if (best_.size() > limit_) {
      std::ranges::pop_heap(best_, is_better);
      best_.pop_back();
    }
    // Each weight lost up to 1 when it was rounded.
    const double least = best_.front().score * scale_ * top_level / 256 - static_cast<double>(terms_.size());
    least_bound_ = static_cast<std::uint16_t>(std::max(1.0, least));
  }

  const Mixes& mixes_;
  const Query& query_;
  std::size_t limit_;
  Scratch& scratch_;
  double scale_ = 0;  // From a root to a weight.
  std::vector<Term> terms_;
  std::vector<Match> best_;        // A heap with the worst in front.
  std::uint16_t least_bound_ = 1;  // No mix with a lower one can join the best.
};

std::vector<std::vector<Match>> MixIndex::top(std::span<const Query> queries, std::size_t limit) const {
  Scratch scratch;
  std::vector<Search> searches;
  for (const Query& query : queries) searches.emplace_back(*this, query, limit, scratch);
  for (std::size_t first = 0; first < mixes_.size(); first += block_size) {
    for (Search& search : searches) search.visit(first);
  }
  std::vector<std::vector<Match>> matches(queries.size());
  std::ranges::transform(searches, matches.begin(), &Search::finish);
  return matches;
}

std::vector<TopicId> shared_topics(std::span<const MixEntry> a, std::span<const MixEntry> b,
                                   std::size_t limit) {
  std::vector<std::pair<double, TopicId>> parts;
  for (const MixEntry first : a) {
    for (const MixEntry second : b) {
      if (first.topic == second.topic) parts.emplace_back(-first.root * second.root, TopicId{first.topic});
    }
  }
  std::ranges::sort(parts);
  std::vector<TopicId> topics;
  for (std::size_t i = 0; i < std::min(limit, parts.size()); ++i) topics.push_back(parts[i].second);
  return topics;
}

}  // namespace adlda
