#include "trends/timeline.h"

#include <fmt/format.h>

#include <cmath>

#include "base/strings.h"

namespace adlda {
namespace {

/// Periods times topics: a year by the hour at K = 5000.
constexpr std::size_t max_timeline_cells = 50'000'000;

}  // namespace

LocalTime start_of(Period period, LocalTime time) {
  namespace chrono = std::chrono;
  const chrono::local_days day = chrono::floor<chrono::days>(time);
  if (period == Period::hour) return chrono::floor<chrono::hours>(time);
  if (period == Period::week) return day - (chrono::weekday(day) - chrono::Monday);
  if (period == Period::month) return day - (chrono::year_month_day(day).day() - chrono::day(1));
  return day;
}

std::string period_name(Period period, LocalTime start) {
  const auto day = std::chrono::floor<std::chrono::days>(start);
  const std::chrono::year_month_day date(day);
  std::string name =
      fmt::format("{:04}-{:02}", static_cast<int>(date.year()), static_cast<unsigned>(date.month()));
  if (period != Period::month) name += fmt::format("-{:02}", static_cast<unsigned>(date.day()));
  if (period == Period::hour)
    name += fmt::format("T{:02}:00", std::chrono::floor<std::chrono::hours>(start - day).count());
  return name;
}

Timeline::Row& Timeline::row_at(LocalTime start) {
  Row& row = rows_[start];
  row.sums.resize(num_topics_);
  if (rows_.size() * num_topics_ > max_timeline_cells) {
    throw InputError(
        fmt::format("the periods times the topics are past the limit of {}", with_commas(max_timeline_cells)),
        "choose a longer --period");
  }
  return row;
}

void Timeline::add(LocalTime time, std::span<const double> shares) {
  Row& row = row_at(start_of(period_, time));
  ++row.documents;
  row.with_topics += shares.empty() ? 0 : 1;
  for (std::size_t k = 0; k < shares.size(); ++k) row.sums[k] += std::llround(shares[k] / unit);
}

Timeline Timeline::sum(std::span<const Timeline> parts, Communicator& ranks) {
  Bytes mine;
  for (const Timeline& part : parts) {
    for (const auto& [start, row] : part.rows_) {
      put_fixed(mine, start);
      put_fixed(mine, row.documents);
      put_fixed(mine, row.with_topics);
      put_array(mine, row.sums);
    }
  }
  Timeline whole(parts[0].period_, parts[0].num_topics_);
  const std::vector<Bytes> all = gather(ranks, std::move(mine));
  on_root(ranks, [&] {
    for (const Bytes& theirs : all) {
      for (ByteReader in(theirs); !in.done();) {
        Row& row = whole.row_at(in.fixed<LocalTime>());
        row.documents += in.fixed<std::int64_t>();
        row.with_topics += in.fixed<std::int64_t>();
        std::ranges::transform(row.sums, in.array<std::int64_t>(), row.sums.begin(), std::plus{});
      }
    }
  });
  return whole;
}

}  // namespace adlda
