#include "recommend/clicks/learning.h"

#include <fmt/ranges.h>

#include <numeric>

#include "adlda/defaults.h"

namespace adlda {
namespace {

constexpr double hour = 3600;
constexpr std::array popular_half_lives{hour, 3 * hour, 12 * hour, 48 * hour, 192 * hour, never};
constexpr std::array own_half_lives{48 * hour, never};
constexpr std::array tried_weights{0.0, 0.1, 0.2, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 3.0, 5.0, 8.0, 14.0, 25.0};
/// The latest clicks are held out in several short spans, since a list is used soon after it is made.
constexpr std::size_t num_spans = 8;
constexpr std::size_t most_clicks_in_span = 600;
constexpr std::size_t most_visits = 2000;
/// Visits times candidates. A visit searches them all, so a large index tries fewer.
constexpr std::size_t most_searched = 400'000'000;
constexpr std::size_t fewest_visits = 30;
constexpr std::size_t held_one_in = 5;
constexpr std::size_t judged_places = 30;

/// What one user went on to click.
using Visits = std::map<UserId, std::vector<ItemId>>;

/// A visit's pool, of which the first `hits` were clicked.
struct JudgedVisit {
  std::vector<Signals> pool;
  std::size_t hits = 0;
  std::size_t num_clicked = 0;
};

double gain_at(std::size_t place) {
  return place < judged_places ? 1 / std::log2(static_cast<double>(place) + 2) : 0;
}

/// The sum of the trials' discounted gains, each for one click.
double gain_of(const Signals& weights, std::span<const JudgedVisit> trials) {
  double sum = 0;
  std::vector<double> scores;
  for (const JudgedVisit& trial : trials) {
    scores.clear();
    for (const Signals& signals : trial.pool)
      scores.push_back(std::inner_product(weights.begin(), weights.end(), signals.begin(), 0.0));
    for (const double own : std::span(scores).first(trial.hits)) {
      const auto ahead = std::ranges::count_if(scores, [&](double other) { return other >= own; }) - 1;
      sum += gain_at(static_cast<std::size_t>(ahead)) / static_cast<double>(trial.num_clicked);
    }
  }
  return sum;
}

/// Coordinate ascent. Text keeps a weight of 1, so that a post without clicks can always be found.
double fit_weights(Signals& weights, std::span<const JudgedVisit> trials) {
  double best = gain_of(weights, trials);
  for (double before = -1; best > before;) {
    before = best;
    for (std::size_t signal = 1; signal < weights.size(); ++signal) {
      for (Signals tried = weights; const double weight : tried_weights) {
        tried[signal] = weight;
        if (const double gain = gain_of(tried, trials); gain > best)
          std::tie(best, weights) = std::pair(gain, tried);
      }
    }
  }
  return best;
}

/// Takes one span after another out of a copy of the log, and calls `use(the rest, the span's visits)`.
void hold_out(const Clicks& clicks, const std::function<void(Clicks&, const Visits&)>& use) {
  std::vector<ClickTime> times;
  for (UserId user{}; to_index(user) < clicks.num_users(); ++user) {
    for (const auto link : clicks.of_user(user)) times.push_back(link.time);
  }
  const std::size_t span = std::min(most_clicks_in_span, times.size() / held_one_in / num_spans);
  std::ranges::partial_sort(times, times.begin() + static_cast<std::ptrdiff_t>(span * num_spans + 1),
                            std::greater{});
  const bool has_times = times[0] > times[span * num_spans];
  const std::size_t one_user_in = 1 + clicks.num_users() / (2 * most_visits);

  Clicks rest = clicks;
  for (std::size_t round = 1; round <= (has_times ? num_spans : 1); ++round) {
    // Where times are coarse, a span has all the clicks of its earliest time, unless they are the log's
    // first.
    const ClickTime first = std::max(times[span * round], times[span * num_spans] + 1);
    Visits visits;
    rest.remove_if([&](const NumberedClick& click) {
      const bool is_held = has_times
                               ? click.time >= first
                               : to_index(click.user) % one_user_in == 0 &&
                                     combine(to_index(click.user), to_index(click.item)) % held_one_in == 0;
      if (is_held &&
          (visits.size() < most_visits / (has_times ? num_spans : 1) || visits.contains(click.user))) {
        std::vector<ItemId>& items = visits[click.user];
        if (items.size() < judged_places && std::ranges::count(items, click.item) == 0)
          items.push_back(click.item);
      }
      return is_held;
    });
    use(rest, visits);
  }
}

double popular_half_life(const Clicks& clicks, ThreadPool& threads) {
  std::array<double, popular_half_lives.size()> gains{};
  hold_out(clicks, [&](Clicks& rest, const Visits& visits) {
    threads.for_each(gains.size(), [&](std::size_t at, std::size_t) {
      for (std::size_t place = 0;
           const ItemId item : rest.most_popular(popular_half_lives.at(at), judged_places)) {
        for (const auto& [user, items] : visits)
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

std::optional<Blend> learn_blend(const Candidates& candidates, const Clicks& clicks, ThreadPool& threads) {
  if (clicks.size() < held_one_in * fewest_visits) return std::nullopt;
  const bool has_times = clicks.present() != 0;
  const double popular = has_times ? popular_half_life(clicks, threads) : never;
  std::vector<Blend> blends;
  for (const double own : own_half_lives) {
    if (has_times || own == never) blends.push_back({.popular_half_life = popular, .own_half_life = own});
  }
  std::vector<std::vector<JudgedVisit>> trials(blends.size());
  const ListRules rules{judged_places, default_topic_weight, RepeatedMatches::keep,
                        [](CandidateId) { return true; }};
  hold_out(clicks, [&](Clicks& rest, const Visits& held) {
    rest.refresh(popular);
    const std::size_t affordable =
        divide_up(held.size() * most_searched, most_visits * (candidates.size() + 1));
    const std::vector<Visits::value_type> visits(
        held.begin(),
        std::next(held.begin(), static_cast<std::ptrdiff_t>(std::min(held.size(), affordable))));
    for (std::size_t at = 0; at < blends.size(); ++at) {
      const std::size_t first = trials[at].size();
      trials[at].resize(first + visits.size());
      threads.for_each(visits.size(), [&](std::size_t index, std::size_t) {
        const auto& [user, items] = visits[index];
        if (rest.of_user(user).empty()) return;  // They get what is popular under any weights.
        JudgedVisit& trial = trials[at][first + index] = {{}, 0, items.size()};
        for (const Ranker ranker(candidates, rest, blends[at], user, {}, rules);
             const Ranker::Candidate& entry : ranker.pool()) {
          trial.pool.push_back(entry.signals);
          if (std::ranges::count(items, candidates.item_of(entry.id)) > 0)
            std::swap(trial.pool[trial.hits++], trial.pool.back());
        }
        if (trial.hits == 0) trial = {};
      });
      std::erase_if(trials[at], [](const JudgedVisit& trial) { return trial.hits == 0; });
    }
  });
  if (trials[0].size() < fewest_visits) return std::nullopt;
  std::vector<double> gains(blends.size());
  threads.for_each(blends.size(), [&](std::size_t at, std::size_t) {
    gains[at] = fit_weights(blends[at].weights, trials[at]);
  });
  Blend best = blends[static_cast<std::size_t>(std::ranges::max_element(gains) - gains.begin())];
  double& popularity = best.weights[to_index(Signal::popularity)];
  popularity = std::max(popularity, tried_weights[1] / 10);  // A new user has nothing else.
  return best;
}

std::string describe(const Blend& blend, bool has_times) {
  std::vector<std::string> parts;
  const double sum = std::accumulate(blend.weights.begin(), blend.weights.end(), 0.0);
  for (std::size_t signal = 0; signal < blend.weights.size(); ++signal)
    parts.push_back(
        fmt::format("{} {:.2f}", name_of(static_cast<Signal>(signal)), blend.weights.at(signal) / sum));
  return fmt::to_string(fmt::join(parts, ", ")) +
         (has_times
              ? fmt::format("; half-lives of {} for popularity and {} for a user's own clicks",
                            as_span_of_time(blend.popular_half_life), as_span_of_time(blend.own_half_life))
              : "");
}

}  // namespace adlda
