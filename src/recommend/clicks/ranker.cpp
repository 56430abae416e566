#include "recommend/clicks/ranker.h"

#include <bitset>
#include <numeric>

namespace adlda {
namespace {

// These limits bound a query's work, however large the log is. Where a list of clicks is too long, its latest
// clicks are used.
constexpr std::size_t max_history_items = 50;
/// This total is divided equally among the items of the user's history.
constexpr std::size_t max_co_click_readers = 1500;
constexpr std::size_t max_like_readers_per_item = 10;
constexpr std::size_t max_items_per_reader = 20;
constexpr std::size_t max_like_readers = 100;
/// The text search and popularity each add up to this many candidates to the pool, or `pool_size_per_place`
/// for each place in the list if that is more. The two signals from other readers each add up to twice as
/// many.
constexpr std::size_t min_pool_size = 100;
constexpr std::size_t pool_size_per_place = 4;
/// Each signal is divided by the mean of this many of its largest values.
constexpr std::size_t num_best_for_scale = 20;
/// Other readers' votes decay with this multiple of the half-life of popularity, because a click shows which
/// items go together for longer than it shows what is popular.
constexpr double co_click_half_lives = 2;

template <class Id>
Clicks::Links<Id> latest(Clicks::Links<Id> links, std::size_t count) {
  return links.last(std::min(links.size(), count));
}

double decayed(ClickTime time, ClickTime now, double half_life) {
  constexpr float max_halvings = 30;
  return time >= now || time == 0
             ? 1
             : std::exp2(-std::min(max_halvings, static_cast<float>((now - time) / half_life)));
}

/// A sparse accumulator: it sums amounts by id in a dense thread-local array, and clears only the entries
/// that it touched. A thread may therefore have only one at a time for each type of id.
template <class Id>
class Accumulator {
 public:
  explicit Accumulator(std::size_t size) { sums().resize(std::max(sums().size(), size)); }
  Accumulator(const Accumulator&) = delete;
  Accumulator& operator=(const Accumulator&) = delete;
  ~Accumulator() {
    for (const Id id : touched_) sums()[id] = 0;
  }

  void add(Id id, double amount) {
    if (sums()[id] == 0 && amount > 0) touched_.push_back(id);
    sums()[id] += amount;
  }
  /// Returns the sums in the order in which their ids were first added.
  std::vector<Scored<Id>> all() const {
    std::vector<Scored<Id>> found;
    found.reserve(touched_.size());
    for (const Id id : touched_) found.push_back({id, sums()[id]});
    return found;
  }

 private:
  static IdVector<Id, double>& sums() {
    thread_local IdVector<Id, double> kept;
    return kept;
  }

  std::vector<Id> touched_;
};

/// Returns the `limit` best entries that `allows` accepts. Ties are broken by position in `all` and not by
/// id, since the ids of users and items depend on what was added and removed in the past.
template <class Id, class Allows>
std::vector<Scored<Id>> best_of(const std::vector<Scored<Id>>& all, std::size_t limit, const Allows& allows) {
  TopMatches<std::size_t> places(limit);
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (places.wants({at, all[at].score}) && allows(all[at].id)) places.add({at, all[at].score});
  }
  std::vector<Scored<Id>> best;
  for (const std::size_t at : places.sorted_ids()) best.push_back(all[at]);
  return best;
}

void scale(std::span<Ranker::Candidate> pool, Signal signal) {
  std::vector<double> values;
  for (const Ranker::Candidate& entry : pool) values.push_back(entry.signals[to_index(signal)]);
  std::erase(values, 0);
  const auto end = values.begin() + static_cast<std::ptrdiff_t>(std::min(values.size(), num_best_for_scale));
  std::ranges::partial_sort(values, end, std::greater{});
  const double mean = std::accumulate(values.begin(), end, 0.0) / static_cast<double>(end - values.begin());
  for (Ranker::Candidate& entry : pool) entry.signals[to_index(signal)] /= values.empty() ? 1 : mean;
}

double dot(std::span<const ProfileFeature> a, std::span<const ProfileFeature> b) {
  // The sum is of whole numbers, so it does not depend on the order of the features' ids.
  std::uint64_t sum = 0;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    sum += a[i].id == b[j].id ? std::uint64_t{a[i].units} * b[j].units : 0;
    if (a[i].id <= b[j].id) {
      ++i;
    } else {
      ++j;
    }
  }
  return static_cast<double>(sum) * ProfileFeature::unit * ProfileFeature::unit;
}

}  // namespace

Ranker::Ranker(const Candidates& candidates, const Clicks& clicks, const Blend& blend,
               std::optional<UserId> user, std::span<const AnalyzedPost> posts, const ListRules& rules)
    : candidates_(candidates), clicks_(clicks), user_(user), rules_(rules) {
  read_history(blend.own_half_life, posts);
  rules_.allows = [this, &rules](CandidateId candidate) {
    return !std::ranges::binary_search(clicked_, candidates_.item_of(candidate)) && rules.allows(candidate);
  };
  const std::size_t limit = std::max(min_pool_size, pool_size_per_place * rules.top);
  const TextSearch search(candidates, profile_, rules_);
  const std::vector<ScoredCandidate> nearest = search.nearest(limit);

  std::map<CandidateId, Signals> found;
  for (const ScoredCandidate& neighbor : nearest) found[neighbor.id];
  const double half_life = co_click_half_lives * blend.popular_half_life;
  for (const auto [candidate, sum] : votes(co_clickers(), half_life, 2 * limit))
    found[candidate][to_index(Signal::co_clicks)] = std::sqrt(sum);
  for (const auto [candidate, sum] : votes(like_readers(nearest, search), half_life, 2 * limit))
    found[candidate][to_index(Signal::like_readers)] = std::sqrt(sum);
  for (std::size_t left = limit; const auto& [logarithm, order, item] : clicks.ranking()) {
    if (!rules_.allows(candidates.of_item(item))) continue;
    found[candidates.of_item(item)];
    if (--left == 0) break;
  }

  for (const auto& [candidate, signals] : found) candidates.prefetch(candidate);
  for (auto& [candidate, signals] : found) {
    const double text = signals[to_index(Signal::text)] =
        search.similarity(candidate) * candidates.freshness(candidate);
    const double popularity = signals[to_index(Signal::popularity)] =
        clicks.popularity(candidates.item_of(candidate));
    signals[to_index(Signal::popular_text)] = text * popularity;
    pool_.push_back({candidate, signals});
  }
  for (std::size_t signal = 0; signal < Signals().size(); ++signal) scale(pool_, static_cast<Signal>(signal));
}

void Ranker::read_history(double half_life, std::span<const AnalyzedPost> own_posts) {
  const auto all = user_ ? clicks_.of_user(*user_) : Clicks::Links<ItemId>();
  for (const auto link : all) clicked_.push_back(link.other);
  std::ranges::sort(clicked_);
  std::vector<AnalyzedPost> posts(own_posts.begin(), own_posts.end());
  std::vector<double> weights(posts.size(), 1);
  for (const auto link : latest(all, max_history_items)) {
    history_.push_back({link.other, decayed(link.time, all.back().time, half_life)});
    std::ranges::move(candidates_.posts(candidates_.of_item(link.other)), std::back_inserter(posts));
    weights.resize(posts.size(), history_.back().score);
  }
  profile_ = history_.empty() ? candidates_.profiler().profile(own_posts, Profiler::Side::query)
                              : candidates_.profiler().profile(std::move(posts), std::move(weights),
                                                               Profiler::Side::query);
}

// The first step of a random walk, from the user's items to their readers. `votes` takes the second step,
// from those readers to their own items.
std::vector<Scored<UserId>> Ranker::co_clickers() const {
  Accumulator<UserId> sums(clicks_.num_users());
  for (const auto [item, weight] : history_) {
    const auto readers = latest(clicks_.of_item(item), max_co_click_readers / history_.size());
    for (const auto reader : readers) {
      if (reader.other != user_) sums.add(reader.other, weight / static_cast<double>(readers.size()));
    }
  }
  std::vector<Scored<UserId>> readers = sums.all();
  for (Scored<UserId>& reader : readers)
    reader.score /= static_cast<double>(clicks_.of_user(reader.id).size());
  return readers;
}

// Finds readers whose items are similar in text to the user's profile. They are sought among the readers of
// the user's own items and of the `nearest` candidates, so no index of user profiles has to be maintained.
std::vector<Scored<UserId>> Ranker::like_readers(std::span<const ScoredCandidate> nearest,
                                                 const TextSearch& search) const {
  Accumulator<UserId> sums(clicks_.num_users());
  const auto look_up = [&](ItemId item, double similarity) {
    for (const auto reader : latest(clicks_.of_item(item), max_like_readers_per_item)) {
      if (reader.other != user_) sums.add(reader.other, similarity);
    }
  };
  for (const Scored<ItemId>& own : history_) look_up(own.id, search.similarity(candidates_.of_item(own.id)));
  for (const ScoredCandidate& neighbor : nearest) look_up(candidates_.item_of(neighbor.id), neighbor.score);
  std::vector<Scored<UserId>> readers = best_of(sums.all(), max_like_readers, [](UserId) { return true; });
  for (Scored<UserId>& reader : readers) {
    const auto items = latest(clicks_.of_user(reader.id), max_items_per_reader);
    for (const auto link : items) candidates_.prefetch(candidates_.of_item(link.other));
    double sum = 0;
    for (const auto link : items) sum += search.similarity(candidates_.of_item(link.other));
    // The quotient approximates the cosine between the user's profile and the sum of the reader's items.
    reader.score = std::pow(sum / std::sqrt(items.size()), 3);
  }
  return readers;
}

std::vector<ScoredCandidate> Ranker::votes(std::span<const Scored<UserId>> readers, double half_life,
                                           std::size_t limit) const {
  const ClickTime now = clicks_.present();
  Accumulator<ItemId> sums(clicks_.num_items());
  constexpr std::size_t lookahead = 4;  // Each reader's clicks are a cache miss.
  for (std::size_t at = 0; at < readers.size(); ++at) {
    if (at + lookahead < readers.size())
      __builtin_prefetch(latest(clicks_.of_user(readers[at + lookahead].id), max_items_per_reader).data());
    const auto [reader, weight] = readers[at];
    for (const auto link : latest(clicks_.of_user(reader), max_items_per_reader))
      sums.add(link.other, weight * decayed(link.time, now, half_life));
  }
  const auto allows = [&](ItemId item) { return rules_.allows(candidates_.of_item(item)); };
  std::vector<ScoredCandidate> best;
  for (const auto [item, sum] : best_of(sums.all(), limit, allows))
    best.push_back({candidates_.of_item(item), sum});
  return best;
}

std::vector<ScoredCandidate> Ranker::list(const Blend& blend) const {
  std::vector<ScoredCandidate> scored;
  for (const Candidate& entry : pool_) {
    if (const double score = blend.score(entry.signals); score > 0) scored.push_back({entry.id, score});
  }
  std::ranges::sort(scored, &ScoredCandidate::is_better_than);
  Shortlist list(candidates_, rules_.repeats);
  list.fill(scored, rules_.top);
  return std::move(list.matches);
}

const Signals& Ranker::signals_of(CandidateId candidate) const {
  return std::ranges::lower_bound(pool_, candidate, {}, &Candidate::id)->signals;
}

bool Ranker::is_mainly_popular(CandidateId candidate, const Blend& blend) const {
  Signals alone{};
  alone[to_index(Signal::popularity)] = signals_of(candidate)[to_index(Signal::popularity)];
  return 2 * blend.score(alone) > blend.score(signals_of(candidate));
}

// The part of the score that comes from co-clicks is credited to the user's items that the candidate's
// readers also clicked. The rest is credited to the user's items by their similarity in text to the
// candidate.
std::vector<CandidateId> Ranker::because(CandidateId candidate, const Blend& blend, std::size_t limit) const {
  constexpr std::size_t num_history_bits = 4096;
  std::vector<double> together(history_.size());
  std::vector<double> alike(history_.size());
  const auto readers = latest(clicks_.of_item(candidates_.item_of(candidate)), max_like_readers);
  for (const auto reader : readers)
    __builtin_prefetch(latest(clicks_.of_user(reader.other), max_history_items).data());
  std::bitset<num_history_bits> may_be_own;  // Most links fail this, which spares a search.
  for (const Scored<ItemId>& own : history_) may_be_own.set(to_index(own.id) % num_history_bits);
  for (const auto reader : readers) {
    for (const auto link : latest(clicks_.of_user(reader.other), max_history_items)) {
      if (!may_be_own[to_index(link.other) % num_history_bits]) continue;
      const auto own = std::ranges::find(history_, link.other, &Scored<ItemId>::id);
      if (own != history_.end()) together[static_cast<std::size_t>(own - history_.begin())] += own->score;
    }
  }
  for (std::size_t at = 0; at < history_.size(); ++at)
    alike[at] =
        history_[at].score * dot(candidates_[candidates_.of_item(history_[at].id)], candidates_[candidate]);

  Signals co_clicks{};
  co_clicks[to_index(Signal::co_clicks)] = signals_of(candidate)[to_index(Signal::co_clicks)];
  const double co_clicked = blend.score(co_clicks) / blend.score(signals_of(candidate));
  const auto share = [](const std::vector<double>& parts, std::size_t at) {
    return parts[at] > 0 ? parts[at] / std::accumulate(parts.begin(), parts.end(), 0.0) : 0;
  };
  TopMatches<CandidateId> best(limit);
  for (std::size_t at = 0; at < history_.size(); ++at) {
    const double part = co_clicked * share(together, at) + (1 - co_clicked) * share(alike, at);
    if (part > 0) best.add({candidates_.of_item(history_[at].id), part});
  }
  return best.sorted_ids();
}

}  // namespace adlda
