#include "recommend/clicks/timeline.h"

#include <algorithm>
#include <utility>

#include "recommend/clicks/blend.h"
#include "recommend/clicks/fitting.h"
#include "recommend/top_matches.h"

namespace adlda {
namespace {

/// Cuts lie this part of the clicks apart, or `least_clicks_per_cut` if that is more, but together they never
/// hide more than the last part.
constexpr std::size_t cut_one_in = 400;
constexpr std::size_t least_clicks_per_cut = 600;
constexpr std::size_t all_cuts_one_in = 3;

/// What is popular at one moment is much a matter of chance, so many moments are tried.
constexpr std::size_t num_popularity_cuts = 64;
/// The half-lives that are tried start at the log's duration, and shrink by this factor for as long as one
/// holds `least_clicks_per_half_life` on average.
constexpr double half_life_step = 2;
constexpr double least_clicks_per_half_life = 30;
/// Lists are mostly for returning users, who have seen the older posts already. The clicks of new users
/// decide only in a log that has few others.
constexpr double newcomer_weight = 0.01;

}  // namespace

ClickTimeline::ClickTimeline(const Clicks& clicks) : num_items_(clicks.num_items()) {
  for (UserId user{}; to_index(user) < clicks.num_users(); ++user) {
    for (const auto link : clicks.of_user(user)) {
      if (link.time != 0) clicks_.push_back({link.time, link.other, clicks.of_user(user).front().time});
    }
  }
  std::ranges::sort(clicks_, {}, &TimedItem::time);
}

// Many clicks may have the same time, as when the log has only dates, and a cut then hides them all.
std::vector<ClickTime> ClickTimeline::cuts(std::size_t count) const {
  const std::size_t hideable = clicks_.size() / all_cuts_one_in;
  const std::size_t step =
      std::min(std::max(clicks_.size() / cut_one_in, least_clicks_per_cut), divide_up(hideable, count));
  std::vector<ClickTime> times;
  for (std::size_t hidden = step; hidden > 0 && hidden <= std::min(hideable, count * step); hidden += step) {
    if (const ClickTime time = clicks_[clicks_.size() - hidden].time; time > clicks_.front().time)
      times.push_back(time);
  }
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

// The longest comes first, and so wins a tie.
std::vector<double> ClickTimeline::half_lives_to_try() const {
  const std::size_t misdated = clicks_.size() / 100;  // So many at either end do not count for the duration.
  const double duration = clicks_[clicks_.size() - 1 - misdated].time - clicks_[misdated].time;
  std::vector<double> half_lives{infinite_half_life};
  for (double part = 1;
       part * duration >= 1 && part * static_cast<double>(clicks_.size()) >= least_clicks_per_half_life;
       part /= half_life_step)
    half_lives.push_back(part * duration);
  return half_lives;
}

// One pass from the first click to the last keeps each item's faded count. All counts fade alike, so the most
// popular items at a cut are among those of the cut before and those clicked since.
double ClickTimeline::gain_of(double half_life, std::span<const ClickTime> latest_first) const {
  struct Tally {
    float count = 0;
    ClickTime time = 0;  // At which it had that count.
    float gain = 0;      // Of its place in the list of the current cut.
    bool is_contender = false;
  };
  const auto first_at = [&](ClickTime time) {
    return std::ranges::lower_bound(clicks_, time, {}, &TimedItem::time);
  };
  IdVector<ItemId, Tally> tallies(num_items_);
  std::vector<ItemId> contenders;
  double sum = 0;
  auto counted = clicks_.begin();
  for (std::size_t cut = latest_first.size(); cut-- > 0;) {
    for (const auto end = first_at(latest_first[cut]); counted != end; ++counted) {
      Tally& tally = tallies[counted->item];
      tally.count =
          1 + tally.count * std::exp2(-static_cast<float>((counted->time - tally.time) / half_life));
      tally.time = counted->time;
      if (!std::exchange(tally.is_contender, true)) contenders.push_back(counted->item);
    }
    TopMatches<ItemId> best(validation_list_size);
    for (const ItemId item : contenders) {
      tallies[item].is_contender = false;
      tallies[item].gain = 0;
      const Scored<ItemId> scored{item, std::log2(tallies[item].count) + tallies[item].time / half_life};
      if (best.wants(scored)) best.add(scored);
    }
    contenders = best.sorted_ids();
    for (std::size_t place = 0; place < contenders.size(); ++place) {
      tallies[contenders[place]].is_contender = true;
      tallies[contenders[place]].gain = static_cast<float>(gain_at(place));
    }
    for (const TimedItem click :
         std::span(counted, cut > 0 ? first_at(latest_first[cut - 1]) : clicks_.end()))
      sum += tallies[click.item].gain * (click.user_since < latest_first[cut] ? 1 : newcomer_weight);
  }
  return sum;
}

double ClickTimeline::popular_half_life(ThreadPool& threads) const {
  if (!has_times()) return infinite_half_life;
  const std::vector<double> half_lives = half_lives_to_try();
  const std::vector<ClickTime> times = cuts(num_popularity_cuts);
  std::vector<double> gains(half_lives.size());
  threads.for_each(gains.size(),
                   [&](std::size_t at, std::size_t) { gains[at] = gain_of(half_lives[at], times); });
  return half_lives[static_cast<std::size_t>(std::ranges::max_element(gains) - gains.begin())];
}

}  // namespace adlda
