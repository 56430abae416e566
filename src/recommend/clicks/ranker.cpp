#include "recommend/clicks/ranker.h"

#include <numeric>

namespace adlda {
namespace {

// These bound a query's work, however large the log is. Of any list of clicks, the latest are taken.
constexpr std::size_t most_history = 50;
constexpr std::size_t most_readers = 1500;  // Over all the items whose readers are looked up.
constexpr std::size_t like_readers_of_item = 10;
constexpr std::size_t most_items_of_reader = 20;
constexpr std::size_t most_like_readers = 100;
/// Each signal brings this many pool, and more for a long list.
constexpr std::size_t min_pool_size = 100;
constexpr std::size_t pool_size_per_place = 4;
/// A signal is scaled by the mean of its best so many.
constexpr std::size_t best_for_scale = 20;
/// Others' clicks say what goes together for longer than they say what is popular.
constexpr double co_click_half_lives = 2;

Clicks::Links latest(Clicks::Links links, std::size_t count) {
  return links.last(std::min(links.size(), count));
}

double decayed(ClickTime time, ClickTime now, double half_life) {
  constexpr float most_halvings = 30;
  return time >= now || time == 0
             ? 1
             : std::exp2(-std::min(most_halvings, static_cast<float>((now - time) / half_life)));
}

/// Sums by number, in an array that the thread keeps. A thread may have one at a time.
class Accumulator {
 public:
  explicit Accumulator(std::size_t size) { sums().resize(std::max(sums().size(), size)); }
  Accumulator(const Accumulator&) = delete;
  Accumulator& operator=(const Accumulator&) = delete;
  ~Accumulator() {
    for (const std::size_t number : touched_) sums()[number] = 0;
  }

  void add(std::size_t number, double amount) {
    if (sums()[number] == 0 && amount > 0) touched_.push_back(number);
    sums()[number] += amount;
  }
  /// In the order in which they first came.
  std::vector<Match> all() const {
    std::vector<Match> matches;
    for (const std::size_t number : touched_) matches.push_back({number, sums()[number]});
    return matches;
  }

 private:
  static std::vector<double>& sums() {
    thread_local std::vector<double> kept;
    return kept;
  }

  std::vector<std::size_t> touched_;
};

/// Ties go by their order, since the numbers of users and items depend on an index's past.
std::vector<Match> best_of(const std::vector<Match>& matches, std::size_t limit) {
  TopMatches places(limit);
  for (std::size_t at = 0; at < matches.size(); ++at) {
    if (places.wants({at, matches[at].score})) places.add({at, matches[at].score});
  }
  std::vector<Match> best = places.sorted();
  for (Match& match : best) match.index = matches[match.index].index;
  return best;
}

void scale(std::span<Ranker::Candidate> pool, Signal signal) {
  std::vector<double> values;
  for (const Ranker::Candidate& entry : pool) values.push_back(entry.signals[to_index(signal)]);
  std::erase(values, 0);
  const auto end = values.begin() + static_cast<std::ptrdiff_t>(std::min(values.size(), best_for_scale));
  std::ranges::partial_sort(values, end, std::greater{});
  const double mean = std::accumulate(values.begin(), end, 0.0) / static_cast<double>(end - values.begin());
  for (Ranker::Candidate& entry : pool) entry.signals[to_index(signal)] /= values.empty() ? 1 : mean;
}

double dot(std::span<const ProfileFeature> a, std::span<const ProfileFeature> b) {
  double sum = 0;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size(); a[i].id <= b[j].id ? ++i : ++j)
    sum += a[i].id == b[j].id ? a[i].value() * b[j].value() : 0;
  return sum;
}

}  // namespace

double Blend::score(const Signals& signals) const {
  return std::inner_product(weights.begin(), weights.end(), signals.begin(), 0.0) /
         std::accumulate(weights.begin(), weights.end(), 0.0);
}

Ranker::Ranker(const Candidates& candidates, const Clicks& clicks, const Blend& blend,
               std::optional<User> user, std::span<const AnalyzedPost> posts, const ListRules& rules)
    : candidates_(candidates), clicks_(clicks), user_(user), rules_(rules) {
  read_history(blend.own_half_life, posts);
  rules_.allows = [this, &rules](std::size_t candidate) {
    return !std::ranges::binary_search(clicked_, candidates_.item_of(candidate)) && rules.allows(candidate);
  };
  const std::size_t limit = std::max(min_pool_size, pool_size_per_place * rules.top);
  const TextSearch search(candidates, profile_, rules_);
  const std::vector<Match> nearest = search.nearest(limit);

  std::map<std::size_t, Signals> found;
  for (const Match& match : nearest) found[match.index];
  const double half_life = co_click_half_lives * blend.popular_half_life;
  for (const auto [candidate, sum] : votes(co_clickers(), half_life, 2 * limit))
    found[candidate][to_index(Signal::co_clicks)] = std::sqrt(sum);
  for (const auto [candidate, sum] : votes(like_readers(nearest, search), half_life, 2 * limit))
    found[candidate][to_index(Signal::like_readers)] = std::sqrt(sum);
  for (std::size_t left = limit; const auto& [popularity, item] : clicks.ranking()) {
    if (!rules_.allows(candidates.of_item(item))) continue;
    found[candidates.of_item(item)];
    if (--left == 0) break;
  }

  for (auto& [candidate, signals] : found) {
    const double text = signals[to_index(Signal::text)] =
        search.similarity(candidate) * candidates.freshness(candidate);
    const double popularity = signals[to_index(Signal::popularity)] =
        clicks.popularity(candidates.item_of(candidate));
    signals[to_index(Signal::popular_text)] = text * popularity;
    pool_.push_back({static_cast<std::uint32_t>(candidate), signals});
  }
  for (std::size_t signal = 0; signal < Signals().size(); ++signal) scale(pool_, static_cast<Signal>(signal));
}

void Ranker::read_history(double half_life, std::span<const AnalyzedPost> own_posts) {
  const Clicks::Links all = user_ ? clicks_.of_user(*user_) : Clicks::Links();
  for (const Clicks::Link link : all) clicked_.push_back(link.other);
  std::ranges::sort(clicked_);
  std::vector<AnalyzedPost> posts(own_posts.begin(), own_posts.end());
  std::vector<double> weights(posts.size(), 1);
  for (const Clicks::Link link : latest(all, most_history)) {
    history_.push_back({link.other, decayed(link.time, all.back().time, half_life)});
    std::ranges::move(candidates_.posts(candidates_.of_item(link.other)), std::back_inserter(posts));
    weights.resize(posts.size(), history_.back().score);
  }
  profile_ = history_.empty() ? candidates_.profiler().profile(own_posts, Profiler::Side::query)
                              : candidates_.profiler().profile(std::move(posts), std::move(weights),
                                                               Profiler::Side::query);
}

// A random walk: from the user's items to their readers, who in `votes` pass it on to their own items.
std::vector<Match> Ranker::co_clickers() const {
  Accumulator sums(clicks_.num_users());
  for (const auto [item, weight] : history_) {
    const Clicks::Links readers =
        latest(clicks_.of_item(static_cast<Item>(item)), most_readers / history_.size());
    for (const Clicks::Link reader : readers) {
      if (reader.other != user_) sums.add(reader.other, weight / static_cast<double>(readers.size()));
    }
  }
  std::vector<Match> readers = sums.all();
  for (Match& reader : readers)
    reader.score /= static_cast<double>(clicks_.of_user(static_cast<User>(reader.index)).size());
  return readers;
}

// They are found through the items that are like the user's, so no index of users has to be kept up.
std::vector<Match> Ranker::like_readers(std::span<const Match> nearest, const TextSearch& search) const {
  Accumulator sums(clicks_.num_users());
  const auto look_up = [&](Item item, double similarity) {
    for (const Clicks::Link reader : latest(clicks_.of_item(item), like_readers_of_item)) {
      if (reader.other != user_) sums.add(reader.other, similarity);
    }
  };
  for (const Match& own : history_)
    look_up(static_cast<Item>(own.index),
            search.similarity(candidates_.of_item(static_cast<Item>(own.index))));
  for (const Match& match : nearest) look_up(candidates_.item_of(match.index), match.score);
  std::vector<Match> readers = best_of(sums.all(), most_like_readers);
  for (Match& reader : readers) {
    const Clicks::Links items =
        latest(clicks_.of_user(static_cast<User>(reader.index)), most_items_of_reader);
    double sum = 0;
    for (const Clicks::Link link : items) sum += search.similarity(candidates_.of_item(link.other));
    reader.score = std::pow(sum / std::sqrt(items.size()), 3);  // About their cosine, cubed.
  }
  return readers;
}

std::vector<Match> Ranker::votes(std::span<const Match> readers, double half_life, std::size_t limit) const {
  const ClickTime now = clicks_.present();
  Accumulator sums(clicks_.num_items());
  for (const auto [reader, weight] : readers) {
    for (const Clicks::Link link : latest(clicks_.of_user(static_cast<User>(reader)), most_items_of_reader))
      sums.add(link.other, weight * decayed(link.time, now, half_life));
  }
  std::vector<Match> all = sums.all();
  for (Match& match : all) match.index = candidates_.of_item(static_cast<Item>(match.index));
  std::erase_if(all, [&](const Match& match) { return !rules_.allows(match.index); });
  return best_of(all, limit);
}

std::vector<Match> Ranker::list(const Blend& blend) const {
  std::vector<Match> scored;
  for (const Candidate& entry : pool_) {
    if (const double score = blend.score(entry.signals); score > 0)
      scored.push_back({entry.candidate, score});
  }
  std::ranges::sort(scored, &Match::is_better_than);
  Shortlist list(candidates_, rules_.repeats);
  list.fill(scored, rules_.top);
  return std::move(list.matches);
}

const Signals& Ranker::signals_of(std::size_t candidate) const {
  return std::ranges::lower_bound(pool_, candidate, {}, &Candidate::candidate)->signals;
}

bool Ranker::is_mainly_popular(std::size_t candidate, const Blend& blend) const {
  Signals alone{};
  alone[to_index(Signal::popularity)] = signals_of(candidate)[to_index(Signal::popularity)];
  return 2 * blend.score(alone) > blend.score(signals_of(candidate));
}

// The co-clicks' part of the score goes to the items that the same readers clicked, and the rest by likeness.
std::vector<std::size_t> Ranker::because(std::size_t candidate, const Blend& blend, std::size_t limit) const {
  std::vector<double> together(history_.size());
  std::vector<double> alike(history_.size());
  for (const Clicks::Link reader :
       latest(clicks_.of_item(candidates_.item_of(candidate)), most_like_readers)) {
    for (const Clicks::Link link : latest(clicks_.of_user(reader.other), most_history)) {
      if (!std::ranges::binary_search(clicked_, link.other)) continue;
      const auto own = std::ranges::find(history_, link.other, &Match::index);
      if (own != history_.end()) together[static_cast<std::size_t>(own - history_.begin())] += own->score;
    }
  }
  for (std::size_t at = 0; at < history_.size(); ++at)
    alike[at] =
        history_[at].score *
        dot(candidates_[candidates_.of_item(static_cast<Item>(history_[at].index))], candidates_[candidate]);

  Signals co_clicks{};
  co_clicks[to_index(Signal::co_clicks)] = signals_of(candidate)[to_index(Signal::co_clicks)];
  const double co_clicked = blend.score(co_clicks) / blend.score(signals_of(candidate));
  const auto share = [](const std::vector<double>& parts, std::size_t at) {
    return parts[at] > 0 ? parts[at] / std::accumulate(parts.begin(), parts.end(), 0.0) : 0;
  };
  TopMatches best(limit);
  for (std::size_t at = 0; at < history_.size(); ++at) {
    const double part = co_clicked * share(together, at) + (1 - co_clicked) * share(alike, at);
    if (part > 0) best.add({candidates_.of_item(static_cast<Item>(history_[at].index)), part});
  }
  return best.sorted_indices();
}

}  // namespace adlda
