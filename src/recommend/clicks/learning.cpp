#include "recommend/clicks/learning.h"

#include <fmt/format.h>

#include "adlda/defaults.h"
#include "base/names.h"
#include "recommend/clicks/fitting.h"
#include "recommend/clicks/hold_out.h"
#include "recommend/clicks/ranker.h"

namespace adlda {
namespace {

/// In clicks, which are a clock that every log has.
constexpr std::array history_half_lives{infinite_half_life, 10.0, 2.0};
/// The longest of those wins whose gain is at least this part of the best, since a smaller difference may be
/// chance.
constexpr double near_best_gain = 0.98;
constexpr std::size_t max_validation_queries = 2000;
/// A limit on the number of validation queries times the number of candidates. Each query searches all
/// candidates, so fewer queries are used when there are many.
constexpr std::size_t max_validation_cost = 250'000'000;
constexpr std::size_t least_affordable_queries = 200;
/// With fewer users for whom any signal finds a held-out click, the weights would be a matter of chance.
constexpr std::size_t min_validation_queries = 30;

ValidationQuery validation_query(const Candidates& candidates, const Clicks& rest, const Blend& blend,
                                 const HeldOutUser& held) {
  const ListRules rules{.top = validation_list_size,
                        .topic_weight = default_topic_weight,
                        .repeats = RepeatedMatches::keep,
                        .allows = [](CandidateId) { return true; }};
  const ResolvedQuery resolved(candidates, rest, held.user, {}, blend.own_half_life, rules);
  std::vector<Ranker::Candidate> pool = Ranker(resolved, blend.popular_half_life).pool();
  const auto misses = std::partition(pool.begin(), pool.end(), [&](const Ranker::Candidate& entry) {
    return std::ranges::count(held.items, candidates.item_of(entry.id)) > 0;
  });
  ValidationQuery query{.signals = {},
                        .hits = static_cast<std::size_t>(misses - pool.begin()),
                        .num_clicked = held.items.size()};
  for (std::size_t signal = 0; signal < query.signals.size() && query.hits > 0; ++signal) {
    query.signals[signal].reserve(pool.size());
    for (const Ranker::Candidate& entry : pool)
      query.signals[signal].push_back(static_cast<float>(entry.signals[signal]));
  }
  return query;
}

/// For each blend, the queries of the held-out users for whom any signal finds a hit.
std::vector<std::vector<ValidationQuery>> validation_queries(const Candidates& candidates,
                                                             const HoldOut& held_out,
                                                             std::span<const Blend> blends,
                                                             ThreadPool& threads,
                                                             const std::function<void()>& check_stop) {
  std::vector<std::vector<ValidationQuery>> queries(blends.size());
  held_out.for_each_round([&](Clicks& rest, std::span<const HeldOutUser> users) {
    rest.refresh(blends[0].popular_half_life);
    for (std::size_t at = 0; at < blends.size(); ++at) {
      const std::size_t first = queries[at].size();
      queries[at].resize(first + users.size());
      threads.for_each(users.size(), [&](std::size_t index, std::size_t) {
        check_stop();
        queries[at][first + index] = validation_query(candidates, rest, blends[at], users[index]);
      });
      std::erase_if(queries[at], [](const ValidationQuery& query) { return query.hits == 0; });
    }
  });
  return queries;
}

std::string summary_of(const FittedWeights& fitted, const Blend& blend, HoldOut::Kind kind) {
  constexpr std::array hidden{"the log's latest clicks", "each user's latest clicks",
                              "some of each user's clicks"};
  const std::string verdict =
      fitted.is_blend()
          ? fmt::format("this blend predicts them {:.1f}% better than its best part, {}",
                        100 * (fitted.gain / fitted.gain_alone - 1), name_of(fitted.best_signal))
          : fmt::format("no blend predicts them better than {} alone", name_of(fitted.best_signal));
  return fmt::format("with {} held out, {}: {}", hidden.at(static_cast<std::size_t>(kind)), verdict,
                     blend.spelt());
}

}  // namespace

LearnedBlend learn_blend(const Candidates& candidates, const Clicks& clicks, ThreadPool& threads,
                         const std::function<void()>& check_stop) {
  const std::size_t num_queries = std::clamp(max_validation_cost / (candidates.size() + 1),
                                             least_affordable_queries, max_validation_queries);
  std::optional<ClickTimeline> timeline(clicks);
  const HoldOut held_out(clicks, *timeline, num_queries, validation_list_size);
  const double popular = timeline->popular_half_life(threads);
  timeline.reset();  // Its memory is needed for a copy of the clicks.

  std::vector<Blend> blends;
  blends.reserve(history_half_lives.size());
  for (const double own : history_half_lives)
    blends.push_back(Blend{.popular_half_life = popular, .own_half_life = own}.rounded());
  if (held_out.kind() == HoldOut::Kind::random) blends.resize(1);

  const auto queries = validation_queries(candidates, held_out, blends, threads, check_stop);
  if (queries[0].size() < min_validation_queries)
    return {blends[0],
            "too few users have clicked often enough to learn from, so the weights are the usual ones: " +
                blends[0].spelt()};

  std::vector<FittedWeights> fits(blends.size());
  threads.for_each(blends.size(), [&](std::size_t at, std::size_t) { fits[at] = fit_weights(queries[at]); });
  const double enough = near_best_gain * std::ranges::max(fits, {}, &FittedWeights::gain).gain;
  const auto best = std::ranges::find_if(fits, [&](const FittedWeights& fit) { return fit.gain >= enough; });
  Blend blend = blends[static_cast<std::size_t>(best - fits.begin())];
  blend.weights = best->weights;
  blend = blend.rounded();
  return {blend, summary_of(*best, blend, held_out.kind())};
}

}  // namespace adlda
