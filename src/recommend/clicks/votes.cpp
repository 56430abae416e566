#include "recommend/clicks/votes.h"

#include "recommend/clicks/blend.h"

namespace adlda {
namespace {

/// These bound a query's work, however large the log is. Where a list of clicks is too long, its latest
/// clicks are used.
struct WalkLimits {
  std::size_t own_items;
  std::size_t readers;  // In all. They are divided equally among the user's items.
  std::size_t readers_per_item;
  std::size_t items_per_reader;
};
constexpr WalkLimits co_click_limits{
    .own_items = 50, .readers = 1500, .readers_per_item = 1500, .items_per_reader = 20};
constexpr WalkLimits like_reader_limits{
    .own_items = 200, .readers = 20'000, .readers_per_item = 500, .items_per_reader = 400};
constexpr std::size_t num_like_readers = 100;

double decayed(ClickTime time, ClickTime now, double half_life) {
  constexpr float max_halvings = 30;
  return time >= now || time == 0 || std::isinf(half_life)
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

/// For each other reader of the user's items, the sum over those items of `share(the item's weight, the
/// number of its readers that are followed)`.
template <class Share>
std::vector<Scored<UserId>> readers_of(const ResolvedQuery& query, const WalkLimits& limits, Share share) {
  const std::span<const Scored<ItemId>> history = query.history(limits.own_items);
  Accumulator<UserId> sums(query.clicks.num_users());
  for (const auto [item, weight] : history) {
    const auto readers = Clicks::latest(query.clicks.of_item(item),
                                        std::min(limits.readers_per_item, limits.readers / history.size()));
    const double amount = share(weight, static_cast<double>(readers.size()));
    for (const auto reader : readers) {
      if (reader.other != query.user()) sums.add(reader.other, amount);
    }
  }
  return sums.all();
}

std::vector<ScoredCandidate> votes_of(std::span<const Scored<UserId>> readers, const ResolvedQuery& query,
                                      std::size_t items_per_reader, double half_life, std::size_t limit) {
  const Clicks& clicks = query.clicks;
  const auto items_of = [&](UserId reader) {
    return Clicks::latest(clicks.of_user(reader), items_per_reader);
  };
  const ClickTime now = clicks.present();
  Accumulator<ItemId> sums(clicks.num_items());
  constexpr std::size_t lookahead = 4;  // Each reader's clicks are a cache miss.
  for (std::size_t at = 0; at < readers.size(); ++at) {
    if (at + lookahead < readers.size()) __builtin_prefetch(items_of(readers[at + lookahead].id).data());
    for (const auto link : items_of(readers[at].id))
      sums.add(link.other, readers[at].score * decayed(link.time, now, half_life));
  }
  const auto allows = [&](ItemId item) { return query.rules().allows(query.candidates.of_item(item)); };
  std::vector<ScoredCandidate> best;
  for (const auto [item, sum] : best_of(sums.all(), limit, allows))
    best.push_back({query.candidates.of_item(item), sum});
  return best;
}

}  // namespace

std::vector<ScoredCandidate> co_click_votes(const ResolvedQuery& query, double half_life, std::size_t limit) {
  std::vector<Scored<UserId>> readers = readers_of(query, co_click_limits, std::divides{});
  for (Scored<UserId>& reader : readers)
    reader.score /= static_cast<double>(query.clicks.of_user(reader.id).size());
  return votes_of(readers, query, co_click_limits.items_per_reader, half_life, limit);
}

std::vector<ScoredCandidate> like_reader_votes(const ResolvedQuery& query, std::size_t limit) {
  std::vector<Scored<UserId>> readers =
      readers_of(query, like_reader_limits, [](double weight, double) { return weight; });
  // This is the cosine of the two users' clicks, but for the length of the user's own, which all readers
  // share.
  for (Scored<UserId>& reader : readers) reader.score /= std::sqrt(query.clicks.of_user(reader.id).size());
  readers = best_of(readers, num_like_readers, [](UserId) { return true; });
  for (Scored<UserId>& reader : readers) reader.score = std::pow(reader.score, 3);
  return votes_of(readers, query, like_reader_limits.items_per_reader, infinite_half_life, limit);
}

}  // namespace adlda
