#include "trends/timeline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/strings.h"

namespace adlda {
namespace {

/// The limit on periods times topics. It is enough for a year of hourly periods with 5000 topics.
constexpr std::size_t max_timeline_cells = 50'000'000;

}  // namespace

LocalTime start_of(Period period, LocalTime time) {
  namespace chrono = std::chrono;
  const chrono::local_days day = chrono::floor<chrono::days>(time);
  if (period == Period::hour) return chrono::floor<chrono::hours>(time);
  if (period == Period::week) return day - (chrono::weekday(day) - chrono::Monday);
  if (period == Period::month) return day - (chrono::year_month_day(day).day() - chrono::day(1));
  if (period == Period::year) return chrono::local_days(chrono::year_month_day(day).year() / 1 / 1);
  return day;
}

std::string period_name(Period period, LocalTime start) {
  const auto day = std::chrono::floor<std::chrono::days>(start);
  const std::chrono::year_month_day date(day);
  std::string name = fmt::format("{:04}", static_cast<int>(date.year()));
  if (period < Period::year) name += fmt::format("-{:02}", static_cast<unsigned>(date.month()));
  if (period < Period::month) name += fmt::format("-{:02}", static_cast<unsigned>(date.day()));
  if (period == Period::hour)
    name += fmt::format("T{:02}:00", std::chrono::floor<std::chrono::hours>(start - day).count());
  return name;
}

Timeline::Row& Timeline::row_at(LocalTime start) {
  if (!rows_.contains(start) && (rows_.size() + 1) * num_topics_ > max_timeline_cells) {
    throw InputError(
        fmt::format("the periods times the topics are past the limit of {}", with_commas(max_timeline_cells)),
        fmt::format("choose a longer {}", option_named("period")));
  }
  Row& row = rows_[start];
  row.sums.resize(num_topics_);
  row.leads.resize(num_topics_);
  return row;
}

void Timeline::add(LocalTime time, const TopicMix& mix) {
  // Shares are never negative, and std::llround is a call that takes several times as long.
  const auto in_units = [](double share) { return static_cast<std::int64_t>(2 * share / unit + 1) / 2; };
  const std::size_t largest = mix.empty() ? 0 : mix.largest().topic;
  const std::lock_guard lock(*mutex_);
  Row& row = row_at(start_of(period_, time));
  ++row.documents;
  if (mix.empty()) return;
  ++row.with_topics;
  ++row.leads[largest];
  row.prior_weight += in_units(mix.prior_weight);
  for (const TopicCount& cell : mix.listed) row.sums[to_index(cell.topic)] += in_units(cell.count);
}

void Timeline::spread_prior(const MixPrior& prior) {
  for (auto& [start, row] : rows_) {
    const auto weight = static_cast<double>(std::exchange(row.prior_weight, 0));
    for (std::size_t topic = 0; topic < num_topics_; ++topic)
      row.sums[topic] += std::llround(weight * prior.shares()[topic]);
  }
}

void Timeline::add(LocalTime start, const Row& added) {
  Row& row = row_at(start);
  row.documents += added.documents;
  row.with_topics += added.with_topics;
  row.prior_weight += added.prior_weight;
  std::ranges::transform(added.sums, row.sums, row.sums.begin(), std::plus{});
  std::ranges::transform(added.leads, row.leads, row.leads.begin(), std::plus{});
}

void Timeline::adopt(std::size_t num_topics, const Curation& curation) {
  num_topics_ = num_topics;
  for (auto& [start, row] : rows_) {
    for (std::vector<std::int64_t>* numbers : {&row.sums, &row.leads}) {
      numbers->resize(num_topics);
      std::vector<double> shares(numbers->begin(), numbers->end());
      const double all = std::accumulate(shares.begin(), shares.end(), 0.0);
      curation.apply(shares);
      const double scale = all / std::max(std::accumulate(shares.begin(), shares.end(), 0.0), 1e-9);
      std::ranges::transform(shares, numbers->begin(),
                             [&](double share) { return std::llround(share * scale); });
    }
  }
}

std::vector<std::pair<LocalTime, Timeline::Row>> Timeline::take_rows(std::size_t limit) {
  std::vector<std::pair<LocalTime, Row>> taken;
  while (!rows_.empty() && taken.size() < limit) {
    auto first = rows_.extract(rows_.begin());
    taken.emplace_back(first.key(), std::move(first.mapped()));
  }
  return taken;
}

}  // namespace adlda
