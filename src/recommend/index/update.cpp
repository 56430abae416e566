#include "recommend/index/update.h"

#include <fmt/format.h>

#include "base/plain_id.h"
#include "base/strings.h"
#include "recommend/index/removal.h"
#include "recommend/index/stored_posts.h"

namespace adlda {
namespace {

/// Ids of posts in different groups never clash, since they may be numbered within each group.
std::string version_key(const StoredPost& post) { return plain_id(post.group) + '\0' + plain_id(post.id); }

void number_posts(sql::Connection& database, IndexState& state, IndexUpdate& update) {
  const auto needs_number = [](const StoredPost& post) { return post.name().empty(); };
  if (std::ranges::none_of(update.posts, needs_number)) return;
  Vocabulary named;
  for (const StoredPost& post : update.posts) named.add(plain_id(post.name()));
  for (std::size_t at = 0; at < update.posts.size(); ++at) {
    StoredPost& post = update.posts[at];
    if (!needs_number(post)) continue;
    state.next_number = std::max(state.next_number, state.posts_ever + at + update.first_number);
    do {
      post.id = std::to_string(state.next_number++);
    } while (named.contains(post.id) || has_posts(database, post.id));
  }
}

void add_posts(sql::Connection& database, IndexState& state, IndexUpdate& update,
               std::span<PackedPosts> analyses, ThreadPool& threads, Remover& remover) {
  const bool is_first = state.posts_ever == 0;
  if (!is_first && ascii_lower(update.group_column) != ascii_lower(state.group_column))
    throw InputError("the index's posts were pooled in another way",
                     "give the same " + option_named("group-by"));
  for (const StoredPost& post : update.posts) {
    if (post.id.empty() || state.posts == 0 || remover.remove_versions_of(post) == 0 || update.may_replace)
      continue;
    throw InputError(fmt::format("the row number {} is already the id of a post", excerpt(post.id)),
                     "give the posts a column of ids, or number their rows from 0 to add them as new");
  }
  number_posts(database, state, update);
  for_each_in_runs(threads, analyses.size(), [&](std::size_t at, std::size_t) {
    analyses[at] =
        renamed(analyses[at], update.posts[at], state.last_post + 1 + static_cast<std::int64_t>(at));
  });
  for (std::size_t at = 0; at < update.posts.size(); ++at) {
    const StoredPost& post = update.posts[at];
    write_post(database, ++state.last_post, post);
    write_analysis(database, state.last_post, analyses[at]);
    state.has_post_times |= post.time.has_value();
  }
  state.posts += update.posts.size();
  state.posts_ever += update.posts.size();
  state.group_column = update.group_column;
  state.has_integer_ids = update.has_integer_ids && (is_first || state.has_integer_ids);
}

void warn_of_waiting_clicks(sql::Connection& database, const Vocabulary& items, Messages& messages) {
  std::vector<WordId> unknown;
  for (std::size_t item = 0; item < items.size(); ++item) {
    if (!has_posts(database, items[word_at(item)])) unknown.push_back(word_at(item));
  }
  if (!unknown.empty())
    messages.warn(fmt::format(
        "{} of the clicks, such as {}, {} no post yet; those clicks count once it arrives",
        counted(unknown.size(), "item"), excerpt(items[unknown[0]]), unknown.size() == 1 ? "has" : "have"));
}

void add_clicks(sql::Connection& database, IndexState& state, const ClickBatch& batch) {
  constexpr std::size_t many_clicks = 100'000;
  const bool builds_index = batch.clicks.size() > std::max<std::size_t>(many_clicks, state.clicks);
  if (builds_index) drop_click_index(database);
  for (const NumberedClick& click : batch.clicks)
    write_click(database, {++state.last_click, batch.user_of(click), batch.item_of(click), click.time});
  if (builds_index) create_click_index(database);
  state.clicks += batch.clicks.size();
}

}  // namespace

void keep_latest_versions(std::vector<StoredPost>& posts, Messages& messages) {
  Vocabulary keys;
  std::vector<std::size_t> latest;  // By key.
  std::vector<bool> is_dropped(posts.size());
  for (std::size_t at = 0; at < posts.size(); ++at) {
    if (posts[at].id.empty()) continue;
    const std::size_t key = to_index(keys.add(version_key(posts[at])));
    if (key == latest.size()) {
      latest.push_back(at);
    } else {
      is_dropped[posts[at].time < posts[latest[key]].time ? at : std::exchange(latest[key], at)] = true;
    }
  }
  const auto first = std::find(is_dropped.begin(), is_dropped.end(), true);
  if (first == is_dropped.end()) return;
  const std::string example = excerpt(posts[static_cast<std::size_t>(first - is_dropped.begin())].id);
  const std::size_t count = std::erase_if(posts, [&](const StoredPost& post) {
    return is_dropped[static_cast<std::size_t>(&post - posts.data())];
  });
  messages.warn(fmt::format("{} {} the id of another, such as {}; only the latest post of each id is kept",
                            counted(count, "post"), count == 1 ? "has" : "have", example));
}

UpdateOutcome write_update(sql::Connection& database, IndexState& state, IndexUpdate& update,
                           std::span<PackedPosts> analyses, ThreadPool& threads, Messages& messages) {
  UpdateOutcome outcome;
  Remover remover(database, state);
  const std::int64_t removals_at_start = state.last_removal;
  if (!update.posts.empty()) add_posts(database, state, update, analyses, threads, remover);
  outcome.has_replacements = state.last_removal > removals_at_start;
  warn_of_waiting_clicks(database, update.clicks.items, messages);
  add_clicks(database, state, update.clicks);

  const std::int64_t removals_before = state.last_removal;
  for (const std::string& id : update.removed) outcome.num_removed += remover.remove(plain_id(id)) ? 1 : 0;
  if (update.expire_before) remover.expire(*update.expire_before);
  if (update.expire_days) remover.expire(expiry_time(database, *update.expire_days, messages));
  outcome.has_removals = state.last_removal > removals_before;

  if (update.fixed_blend) state.blend = *update.fixed_blend;
  state.time_zone = update.time_zone.value_or(state.time_zone);
  state.excerpt = update.excerpt.value_or(state.excerpt);
  state.clicks_learned = std::min(state.clicks_learned, state.clicks);
  outcome.is_due_to_learn =
      !update.clicks.clicks.empty() && !state.blend.is_given && state.clicks >= 2 * state.clicks_learned;
  if (outcome.is_due_to_learn) state.clicks_learned = state.clicks;
  return outcome;
}

}  // namespace adlda
