// The query's topics are walked from its largest share down. A mix that was not met under an earlier topic,
// and has the root x in this one, scores at most a x + |rest of the query| |rest of the mix| (Cauchy and
// Schwarz), where only the query's topics that the mix may have count. Once the best N so far beat that, it
// is skipped.
#include "recommend/mix_index.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace adlda {
namespace {

constexpr std::size_t num_flags = 128;
/// Bounds are in single precision, and ties must still be looked at.
constexpr double slack = 1e-5;

void set_flag(std::array<std::uint32_t, 4>& flags, TopicId topic) {
  flags.at(to_index(topic) % num_flags / 32) |= 1U << (to_index(topic) % 32);
}

bool is_better(const Match& a, const Match& b) {
  return a.score != b.score ? a.score > b.score : a.index < b.index;
}

double squared_length(std::span<const MixEntry> entries) {
  double sum = 0;
  for (const MixEntry entry : entries) sum += entry.root * entry.root;
  return sum;
}

}  // namespace

MixIndex::MixIndex(const Mixes& mixes, ThreadPool& threads) : mixes_(mixes), postings_(max_topics) {
  std::vector<std::size_t> sizes(max_topics);
  for (std::size_t index = 0; index < mixes.size(); ++index) {
    for (const MixEntry entry : mixes[index]) ++sizes[to_index(entry.topic)];
  }
  for (std::size_t topic = 0; topic < max_topics; ++topic) postings_[topic].reserve(sizes[topic]);
  for (std::size_t index = 0; index < mixes.size(); ++index) {
    const double squared = squared_length(mixes[index]);
    longest_ = std::max(longest_, std::sqrt(squared));
    std::array<std::uint32_t, 4> flags{};
    for (const MixEntry entry : mixes[index]) set_flag(flags, entry.topic);
    for (const MixEntry entry : mixes[index]) {
      const double rest = std::sqrt(std::max(0.0, squared - entry.root * entry.root));
      postings_[to_index(entry.topic)].push_back({static_cast<float>(entry.root), static_cast<float>(rest),
                                                  static_cast<std::uint32_t>(index), flags});
    }
  }
  threads.for_each(max_topics, [&](std::size_t topic, std::size_t) {
    std::ranges::sort(postings_[topic], std::greater{}, &Posting::root);
  });
}

struct MixIndex::Search::State {
  std::size_t limit;
  const std::function<bool(std::size_t)>& allowed;
  std::vector<Match> best{};  // A heap with the worst in front.
  double threshold = 0;       // What a bound must reach.
};

MixIndex::Search::Search(const MixIndex& index)
    : index_(index), query_roots_(max_topics), scored_(index.mixes_.size()) {}

std::vector<Match> MixIndex::Search::top(std::span<const MixEntry> query, std::size_t limit,
                                         const std::function<bool(std::size_t)>& allowed) {
  std::vector<MixEntry> topics(query.begin(), query.end());
  std::sort(topics.begin(), topics.end(), [](MixEntry a, MixEntry b) { return a.root > b.root; });
  for (const MixEntry entry : topics) query_roots_[to_index(entry.topic)] = entry.root;
  State state{limit, allowed};
  for (std::span<const MixEntry> left = topics; !left.empty(); left = left.subspan(1)) {
    if (std::sqrt(squared_length(left)) * index_.longest_ < state.threshold) break;
    walk(left, state);
  }
  for (const MixEntry entry : topics) query_roots_[to_index(entry.topic)] = 0;
  for (const std::uint32_t candidate : candidates_) scored_[candidate] = false;
  candidates_.clear();
  std::sort_heap(state.best.begin(), state.best.end(), is_better);
  return std::move(state.best);
}

/// Walks the postings of the first of `topics`.
void MixIndex::Search::walk(std::span<const MixEntry> topics, State& state) {
  // A byte of a posting's flags gives, by one look-up, the query's share in the later topics that it may
  // have.
  struct FlagByte {
    std::size_t place;
    std::array<float, 256> shares;
  };
  std::array<float, num_flags> flag_shares{};
  for (const MixEntry entry : topics.subspan(1))
    flag_shares.at(to_index(entry.topic) % num_flags) += static_cast<float>(entry.root * entry.root);
  std::vector<FlagByte> bytes;
  for (std::size_t place = 0; place < num_flags / 8; ++place) {
    const std::span shares = std::span(flag_shares).subspan(8 * place, 8);
    if (std::ranges::max(shares) == 0) continue;
    FlagByte& byte = bytes.emplace_back(FlagByte{place, {}});
    for (unsigned bits = 1; bits < 256; ++bits)
      byte.shares[bits] = byte.shares[bits & (bits - 1)] + shares[std::countr_zero(bits)];
  }

  const double own = topics[0].root;
  const double later = std::sqrt(squared_length(topics.subspan(1)));
  const double longest = index_.longest_;
  const double best_root =
      longest * own / std::hypot(own, later);  // Below it, the bound falls with the root.
  const std::vector<Posting>& postings = index_.postings_[to_index(topics[0].topic)];
  constexpr std::size_t block_size = 256;
  for (std::size_t first = 0; first < postings.size(); first += block_size) {
    const double root = postings[first].root;
    if (root < best_root && own * root + later * std::sqrt(longest * longest - root * root) < state.threshold)
      return;
    // The bounds come first and without a branch, so that the mixes that pass can be fetched side by side.
    std::array<std::uint32_t, block_size> passed;  // NOLINT(*-member-init): written before read.
    std::size_t num_passed = 0;
    const auto threshold = static_cast<float>(state.threshold);
    for (const Posting& posting :
         std::span(postings).subspan(first, std::min(block_size, postings.size() - first))) {
      float share = 0;
      for (const FlagByte& byte : bytes)
        share += byte.shares[reinterpret_cast<const std::uint8_t*>(posting.flags.data())[byte.place]];
      const float missing = std::max(0.0F, threshold - static_cast<float>(own) * posting.root);
      passed[num_passed] = posting.index;
      num_passed += share * posting.rest * posting.rest >= missing * missing ? 1 : 0;
    }
    for (const std::uint32_t candidate : std::span(passed).first(num_passed))
      __builtin_prefetch(index_.mixes_[candidate].data());
    for (const std::uint32_t candidate : std::span(passed).first(num_passed)) consider(candidate, state);
  }
}

void MixIndex::Search::consider(std::size_t candidate, State& state) {
  if (scored_[candidate]) return;
  scored_[candidate] = true;
  candidates_.push_back(static_cast<std::uint32_t>(candidate));
  Match match{candidate, 0};
  for (const MixEntry entry : index_.mixes_[candidate])
    match.score += entry.root * query_roots_[to_index(entry.topic)];
  if ((state.best.size() == state.limit && !is_better(match, state.best.front())) ||
      !state.allowed(candidate))
    return;
  state.best.push_back(match);
  std::push_heap(state.best.begin(), state.best.end(), is_better);
  if (state.best.size() > state.limit) {
    std::pop_heap(state.best.begin(), state.best.end(), is_better);
    state.best.pop_back();
  }
  if (state.best.size() == state.limit) state.threshold = state.best.front().score - slack;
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
