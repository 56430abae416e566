#include "recommend/clicks/learning.h"

#include <fmt/ranges.h>

#include <numeric>

#include "adlda/defaults.h"

namespace adlda {
namespace {

constexpr double hour = 3600;
constexpr std::array popular_half_lives{hour, 3 * hour, 12 * hour, 48 * hour, 192 * hour, infinite_half_life};
constexpr std::array own_half_lives{48 * hour, infinite_half_life};
constexpr std::array tried_weights{0.0, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 3.0, 5.0, 8.0, 14.0, 25.0};
/// The latest clicks are held out in several short spans, since a list is used soon after it is made.
constexpr std::size_t num_spans = 8;
constexpr std::size_t max_clicks_per_span = 600;
constexpr std::size_t max_validation_queries = 2000;
/// A limit on the number of validation queries times the number of candidates. Each query searches all
/// candidates, so fewer queries are used when there are many.
constexpr std::size_t max_validation_cost = 400'000'000;
constexpr std::size_t min_validation_queries = 30;
constexpr std::size_t hold_out_one_in = 5;
constexpr std::size_t validation_list_size = 30;

/// For each user, the items of their held-out clicks.
using HeldOutClicks = std::map<UserId, std::vector<ItemId>>;

/// One user in one held-out span. `pool` has the signals of the user's candidates, of which the first `hits`
/// are the ones that the user went on to click. `num_clicked` also counts held-out items that the pool
/// missed.
struct ValidationQuery {
  std::vector<Signals> pool;
  std::size_t hits = 0;
  std::size_t num_clicked = 0;
};

double gain_at(std::size_t place) {
  return place < validation_list_size ? 1 / std::log2(static_cast<double>(place) + 2) : 0;
}

/// The objective of learning: the sum of the queries' discounted cumulative gains, each divided by its number
/// of held-out clicks so that all queries weigh the same.
double gain_of(const Signals& weights, std::span<const ValidationQuery> queries) {
  double sum = 0;
  std::vector<double> scores;
  for (const ValidationQuery& query : queries) {
    scores.clear();
    for (const Signals& signals : query.pool)
      scores.push_back(std::inner_product(weights.begin(), weights.end(), signals.begin(), 0.0));
    for (const double own : std::span(scores).first(query.hits)) {
      const auto ahead = std::ranges::count_if(scores, [&](double other) { return other >= own; }) - 1;
      sum += gain_at(static_cast<std::size_t>(ahead)) / static_cast<double>(query.num_clicked);
    }
  }
  return sum;
}

/// Fits the weights by coordinate ascent over a grid, and returns their gain. Text keeps a weight of 1, so
/// that a post without clicks can always be found.
double fit_weights(Signals& weights, std::span<const ValidationQuery> queries) {
  double best = gain_of(weights, queries);
  for (double before = -1; best > before;) {
    before = best;
    for (std::size_t signal = 1; signal < weights.size(); ++signal) {
      for (Signals tried = weights; const double weight : tried_weights) {
        tried[signal] = weight;
        if (const double gain = gain_of(tried, queries); gain > best)
          std::tie(best, weights) = std::pair(gain, tried);
      }
    }
  }
  return best;
}

/// Removes one span of clicks after another from a copy of the log, going back from the latest. After each,
/// it calls `use` with the clicks that remain and the ones just held out. A log without times has a single
/// round, which holds out a fifth of some users' clicks.
void hold_out(const Clicks& clicks, const std::function<void(Clicks&, const HeldOutClicks&)>& use) {
  std::vector<ClickTime> times;
  for (UserId user{}; to_index(user) < clicks.num_users(); ++user) {
    for (const auto link : clicks.of_user(user)) times.push_back(link.time);
  }
  const std::size_t span = std::min(max_clicks_per_span, times.size() / hold_out_one_in / num_spans);
  std::ranges::partial_sort(times, times.begin() + static_cast<std::ptrdiff_t>(span * num_spans + 1),
                            std::greater{});
  const bool has_times = times[0] > times[span * num_spans];
  const std::size_t one_user_in = 1 + clicks.num_users() / (2 * max_validation_queries);

  Clicks rest = clicks;
  for (std::size_t round = 1; round <= (has_times ? num_spans : 1); ++round) {
    // Many clicks may have the same time, and a span then takes all the clicks of its earliest time. But
    // clicks as old as `times[span * num_spans]` are never held out, so that some of the log always remains.
    const ClickTime first = std::max(times[span * round], times[span * num_spans] + 1);
    HeldOutClicks held_out;
    rest.remove_if([&](const NumberedClick& click) {
      const bool is_held =
          has_times ? click.time >= first
                    : to_index(click.user) % one_user_in == 0 &&
                          combine(to_index(click.user), to_index(click.item)) % hold_out_one_in == 0;
      if (is_held && (held_out.size() < max_validation_queries / (has_times ? num_spans : 1) ||
                      held_out.contains(click.user))) {
        std::vector<ItemId>& items = held_out[click.user];
        if (items.size() < validation_list_size && std::ranges::count(items, click.item) == 0)
          items.push_back(click.item);
      }
      return is_held;
    });
    use(rest, held_out);
  }
}

/// Chooses the half-life under which the most popular items best predict the held-out clicks.
double popular_half_life(const Clicks& clicks, ThreadPool& threads) {
  std::array<double, popular_half_lives.size()> gains{};
  hold_out(clicks, [&](Clicks& rest, const HeldOutClicks& held_out) {
    threads.for_each(gains.size(), [&](std::size_t at, std::size_t) {
      for (std::size_t place = 0;
           const ItemId item : rest.most_popular(popular_half_lives.at(at), validation_list_size)) {
        for (const auto& [user, items] : held_out)
          gains.at(at) += gain_at(place) * static_cast<double>(std::ranges::count(items, item)) /
                          static_cast<double>(items.size());
        ++place;
      }
    });
  });
  return popular_half_lives.at(static_cast<std::size_t>(std::ranges::max_element(gains) - gains.begin()));
}

std::string as_span_of_time(double seconds) {
  return std::isinf(seconds) ? "none" : fmt::format("{:g} h", seconds / hour);
}

}  // namespace

std::optional<Blend> learn_blend(const Candidates& candidates, const Clicks& clicks, ThreadPool& threads,
                                 const std::function<void()>& check_stop) {
  if (clicks.size() < hold_out_one_in * min_validation_queries) return std::nullopt;
  const bool has_times = clicks.present() != 0;
  const double popular = has_times ? popular_half_life(clicks, threads) : infinite_half_life;
  std::vector<Blend> blends;
  for (const double own : own_half_lives) {
    if (has_times || own == infinite_half_life)
      blends.push_back({.popular_half_life = popular, .own_half_life = own});
  }
  std::vector<std::vector<ValidationQuery>> queries(blends.size());
  const ListRules rules{.top = validation_list_size,
                        .topic_weight = default_topic_weight,
                        .repeats = RepeatedMatches::keep,
                        .allows = [](CandidateId) { return true; }};
  hold_out(clicks, [&](Clicks& rest, const HeldOutClicks& held) {
    rest.refresh(popular);
    const std::size_t affordable =
        divide_up(held.size() * max_validation_cost, max_validation_queries * (candidates.size() + 1));
    const std::vector<HeldOutClicks::value_type> users(
        held.begin(),
        std::next(held.begin(), static_cast<std::ptrdiff_t>(std::min(held.size(), affordable))));
    for (std::size_t at = 0; at < blends.size(); ++at) {
      const std::size_t first = queries[at].size();
      queries[at].resize(first + users.size());
      threads.for_each(users.size(), [&](std::size_t index, std::size_t) {
        check_stop();
        const auto& [user, items] = users[index];
        // A user without earlier clicks gets the popular items under any weights, so there is nothing to
        // learn from them.
        if (rest.of_user(user).empty()) return;
        ValidationQuery& query =
            queries[at][first + index] = {.pool = {}, .hits = 0, .num_clicked = items.size()};
        for (const Ranker ranker(candidates, rest, blends[at], user, {}, rules);
             const Ranker::Candidate& entry : ranker.pool()) {
          query.pool.push_back(entry.signals);
          if (std::ranges::count(items, candidates.item_of(entry.id)) > 0)
            std::swap(query.pool[query.hits++], query.pool.back());
        }
        if (query.hits == 0) query = {};
      });
      std::erase_if(queries[at], [](const ValidationQuery& query) { return query.hits == 0; });
    }
  });
  if (queries[0].size() < min_validation_queries) return std::nullopt;
  std::vector<double> gains(blends.size());
  threads.for_each(blends.size(), [&](std::size_t at, std::size_t) {
    gains[at] = fit_weights(blends[at].weights, queries[at]);
  });
  Blend best = blends[static_cast<std::size_t>(std::ranges::max_element(gains) - gains.begin())];
  double& popularity = best.weights[to_index(Signal::popularity)];
  // Popularity keeps a small weight, because it is the only signal that a new user has.
  popularity = std::max(popularity, tried_weights[1] / 10);
  return best;
}

std::string describe(const std::optional<Blend>& learned, bool has_times) {
  const Blend blend = learned.value_or(Blend());
  std::vector<std::string> parts;
  const double sum = std::accumulate(blend.weights.begin(), blend.weights.end(), 0.0);
  for (std::size_t signal = 0; signal < blend.weights.size(); ++signal)
    parts.push_back(
        fmt::format("{} {:.2f}", name_of(static_cast<Signal>(signal)), blend.weights.at(signal) / sum));
  return fmt::format("{}: {}",
                     learned ? "the weights that best predict held-out clicks"
                             : "there are too few clicks to learn from, so the weights are the usual",
                     fmt::join(parts, ", ")) +
         (has_times
              ? fmt::format("; half-lives of {} for popularity and {} for a user's own clicks",
                            as_span_of_time(blend.popular_half_life), as_span_of_time(blend.own_half_life))
              : "");
}

}  // namespace adlda
