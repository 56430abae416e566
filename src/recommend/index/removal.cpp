#include "recommend/index/removal.h"

#include <fmt/chrono.h>

#include <set>

#include "base/plain_id.h"
#include "base/strings.h"

namespace adlda {

bool has_posts(sql::Connection& database, std::string_view item) {
  return database.integer("SELECT 1 FROM post_rows WHERE item = ? LIMIT 1", item) == 1;
}

void Remover::record(std::optional<Digest> item, std::optional<std::int64_t> post,
                     std::optional<std::int64_t> clicks_before) {
  // A reader that has missed more than these and one transaction's loads the whole index again.
  constexpr std::int64_t kept_removals = 50'000;
  if (!std::exchange(has_trimmed_, true)) {
    state_.forgotten_removal = std::max(state_.forgotten_removal, state_.last_removal - kept_removals);
    database_.run("DELETE FROM removals WHERE serial <= ?", state_.forgotten_removal);
  }
  database_.run("INSERT INTO removals VALUES (?, ?, ?, ?)", ++state_.last_removal,
                item ? std::optional(sql::Blob{item->bytes()}) : std::nullopt, post, clicks_before);
}

void read_removals(sql::Connection& database, std::int64_t after, Changes& changes) {
  for (auto row = database.query("SELECT digest, post, clicks_before FROM removals WHERE serial > ?", after);
       row.next();) {
    if (const auto before = row.integer_or_null(2)) {
      changes.clicks_before = std::max(changes.clicks_before, static_cast<ClickTime>(*before));
      continue;
    }
    const auto item = ByteReader(row.bytes(0)).fixed<Digest>();
    if (const auto post = row.integer_or_null(1)) {
      changes.removed_posts.push_back({item, static_cast<std::uint64_t>(*post)});
    } else {
      changes.unclicked_items.push_back(item);
    }
  }
}

std::vector<std::string> Remover::finish_deleting(sql::Rows deleted) {
  std::vector<std::int64_t> serials;
  std::vector<std::string> items;
  while (deleted.next()) {
    serials.push_back(deleted.integer(0));
    items.emplace_back(deleted.bytes(1));
  }
  for (std::size_t at = 0; at < serials.size(); ++at) {
    database_.run("DELETE FROM analyses WHERE serial = ?", serials[at]);
    record(Digest(items[at]), serials[at]);
  }
  state_.posts -= serials.size();
  return items;
}

void Remover::remove_clicks_if_no_post(const std::string& item) {
  if (has_posts(database_, item)) return;
  const std::uint64_t count = database_.run("DELETE FROM click_rows WHERE item = ?", item);
  if (count > 0) record(Digest(item), std::nullopt);
  state_.clicks -= count;
}

std::size_t Remover::remove_versions_of(const StoredPost& post) {
  const std::string item = plain_id(post.name());
  if (!has_posts(database_, item)) return 0;
  if (post.group.empty())
    return finish_deleting(
               database_.query("DELETE FROM post_rows WHERE item = ? RETURNING serial, item", item))
        .size();
  return finish_deleting(database_.query(R"(DELETE FROM post_rows INDEXED BY grouped_posts_by_id
                                WHERE id = ? AND item = ? AND "group" IS NOT NULL RETURNING serial, item)",
                                         post.id, item))
      .size();
}

bool Remover::remove(const std::string& id) {
  const std::int64_t num_meanings = database_.integer(
      R"(SELECT count(*) FROM (SELECT item FROM post_rows WHERE item = ?1
                               UNION SELECT item FROM post_rows WHERE id = ?1 AND "group" IS NOT NULL))",
      id);
  if (num_meanings > 1)
    throw InputError(
        fmt::format("{} is the id of a post, and also of a group or of a post in another group", excerpt(id)),
        "to erase that post, add it again with its group and no text");
  std::vector<std::string> items =
      finish_deleting(database_.query("DELETE FROM post_rows WHERE item = ? RETURNING serial, item", id));
  const bool is_item = !items.empty();
  remove_clicks_if_no_post(id);
  if (is_item) return true;
  items = finish_deleting(database_.query(
      R"(DELETE FROM post_rows WHERE id = ? AND "group" IS NOT NULL RETURNING serial, item)", id));
  for (const std::string& group : items) remove_clicks_if_no_post(group);
  return !items.empty();
}

void Remover::expire(Instant before) {
  const std::vector<std::string> items =
      finish_deleting(database_.query("DELETE FROM post_rows WHERE time < ? RETURNING serial, item",
                                      std::int64_t{before.time_since_epoch().count()}));
  // A user's clicks on an item count as one with the latest time, so those without a time go with a dated
  // one.
  const std::int64_t time = click_time(before);
  std::uint64_t count = database_.run(
      R"(DELETE FROM click_rows WHERE time IS NULL AND (user, item) IN
         (SELECT user, item FROM click_rows WHERE time < ?))",
      time);
  count += database_.run("DELETE FROM click_rows WHERE time < ?", time);
  if (count > 0) record(std::nullopt, std::nullopt, time);
  state_.clicks -= count;
  for (const std::string& item : std::set(items.begin(), items.end())) remove_clicks_if_no_post(item);
}

// A time is passed over if it is in the future, or if it is among the latest few and a gap separates it from
// the rest. A wrong date can thus move the present by no more than that gap. Passing over a right one only
// keeps more than was asked for.
Instant expiry_time(sql::Connection& database, double days, Messages& messages) {
  constexpr std::size_t min_outliers = 3;
  constexpr std::size_t outliers_one_in = 20;
  constexpr int gaps_per_span = 4;
  std::vector<Instant> times;
  for (auto row = database.query(R"(SELECT time FROM post_rows WHERE time IS NOT NULL
                                    UNION ALL SELECT time FROM click_rows WHERE time IS NOT NULL)");
       row.next();)
    times.emplace_back(std::chrono::seconds(row.integer(0)));
  if (times.empty())
    throw InputError(option_named("expire") + " needs times, but no post or click has one",
                     "check " + option_named("time-column"));

  const Instant latest = std::ranges::max(times);
  const Instant now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  // A day allows for local times that were read as UTC.
  std::size_t num_ahead =
      std::erase_if(times, [&](Instant time) { return time > now + std::chrono::days(1); });
  const auto span = std::chrono::round<std::chrono::seconds>(days * std::chrono::days(1));
  std::size_t at = std::min(std::max(min_outliers, times.size() / outliers_one_in), times.size() / 3);
  std::ranges::partial_sort(
      times, times.begin() + static_cast<std::ptrdiff_t>(std::min(at + 1, times.size())), std::greater{});
  while (at > 0 && times[at - 1] - times[at] <= span / gaps_per_span) --at;
  const Instant present = times.empty() ? now : times[at];
  num_ahead += at;
  const auto spelt = [](Instant time) {
    return fmt::format("{:%F %R} UTC", fmt::gmtime(std::time_t{time.time_since_epoch().count()}));
  };
  if (database.integer("SELECT min(coalesce(time < ?, 0)) FROM post_rows",
                       std::int64_t{(present - span).time_since_epoch().count()}) == 1)
    throw InputError(fmt::format("{} would remove every post, since the latest clicks are from {}",
                                 option_named("expire"), spelt(present)),
                     "check the clicks' times, or add newer posts");
  if (num_ahead > 0)
    messages.warn(fmt::format(
        "{} of the posts and clicks {} dated far ahead of the rest, up to {}, so {} counts from {}",
        with_commas(num_ahead), num_ahead == 1 ? "is" : "are", spelt(latest), option_named("expire"),
        spelt(present)));
  return present - span;
}

}  // namespace adlda
