#include "recommend/recommender.h"

#include "base/private_data.h"
#include "base/strings.h"
#include "recommend/clicks/learning.h"

namespace adlda {
namespace {

constexpr std::uint64_t blend_is_fixed = UINT64_MAX / 2;

Recommendation explained(const Candidates& candidates, const Profile& profile, Match match,
                         bool with_excerpt) {
  const Profiler& profiler = candidates.profiler();
  const auto shared = std::bind_front(shared_features, std::span(profile.features), candidates[match.index]);
  Recommendation told{std::string(candidates.id(match.index)), match.score,
                      shared(0, profiler.num_topics(), num_reasons)};
  for (const std::size_t word : shared(profiler.num_topics(), SIZE_MAX, num_reasons))
    told.words.push_back(value_without_private(profiler.spelling(word)));
  if (!told.topics.empty()) told.category = profiler.model().curation.of(told.topics[0]).name;
  // An earlier release stored its excerpts unmasked.
  if (with_excerpt) told.text = without_private(candidates.excerpt(match.index));
  return told;
}

}  // namespace

std::vector<Item> Recommender::add(std::vector<Bytes> posts, const Metadata& metadata) {
  return changing([&] {
    const bool is_first = metadata_.num_posts == 0;
    if (!is_first && ascii_lower(metadata.group_column) != ascii_lower(metadata_.group_column))
      throw InputError("the index's posts were pooled in another way",
                       fmt::format("give the same {}", opt::group_by));
    metadata_ = {metadata.group_column, metadata_.num_posts + posts.size(),
                 metadata_.has_excerpts || metadata.has_excerpts,
                 metadata.has_integer_ids && (is_first || metadata_.has_integer_ids)};
    return candidates_.add(std::move(posts));
  });
}

void Recommender::click(const PairLog& log, Communicator& ranks, Messages& messages) {
  Bytes message;
  Vocabulary users;
  Vocabulary unknown;
  run_on_root(ranks, [&] {
    const std::shared_lock lock(mutex_);
    std::vector<Click> clicks;
    log.for_each(candidates_.items(), messages,
                 [&](std::string_view user, std::string_view id, std::optional<Instant> time) {
                   const auto number = static_cast<User>(users.add(user));
                   if (const std::optional<Item> item = candidates_.find(id))
                     return clicks.push_back({number, *item, click_time(time)});
                   unknown.add(id);
                 });
    users.write(message);
    put_array(message, clicks);
  });
  if (unknown.size() > 0)
    messages.warn(fmt::format("{} of {}, such as {}, {} no candidate's, so those clicks are left out",
                              counted(unknown.size(), "item"), log.name(), excerpt(unknown[word_at(0)]),
                              unknown.size() == 1 ? "is" : "are"));
  ranks.broadcast(message);
  ByteReader in(message);
  users = Vocabulary::read(in);
  std::vector<Click> clicks = in.array<Click>();
  message = Bytes();
  changing([&] {
    std::vector<User> numbers;
    for (std::size_t user = 0; user < users.size(); ++user)
      numbers.push_back(static_cast<User>(users_.add(users[word_at(user)])));
    for (Click& click : clicks) click.user = numbers[click.user];
    std::erase_if(clicks, [&](const Click& click) {
      return candidates_.of_item(click.item) == Candidates::none;
    });  // Just removed.
    clicks_.add(std::move(clicks));
  });
}

std::size_t Recommender::remove(std::span<const std::string> ids) {
  return changing([&] {
    std::size_t found = 0;
    for (const std::string& id : ids) {
      const std::optional<Item> item = candidates_.find(plain_id(id));
      if (!item) continue;
      candidates_.remove(*item);
      clicks_.remove(*item);
      ++found;
    }
    return found;
  });
}

void Recommender::expire(Instant before) {
  changing([&] {
    candidates_.refresh();
    for (std::size_t index = 0; index < candidates_.size(); ++index) {
      if (candidates_.is_live(index) && candidates_.time(index).value_or(before) < before)
        candidates_.remove(candidates_.item_of(index));
    }
    clicks_.remove_if([&](const Click& click) {
      return (click.time != 0 && click.time < click_time(before)) ||
             candidates_.of_item(click.item) == Candidates::none;
    });
    Vocabulary active;
    for (const User user : clicks_.drop_idle_users()) active.add(users_[word_at(user)]);
    users_ = std::move(active);
    clicks_learned_ = clicks_learned_ == blend_is_fixed
                          ? blend_is_fixed
                          : std::min<std::uint64_t>(clicks_learned_, clicks_.size());
  });
}

void Recommender::rebuild(std::optional<double> half_life) {
  changing([&] { candidates_.rebuild(half_life); });
}

void Recommender::learn(ThreadPool& threads, Messages& messages) {
  std::optional<Blend> learned;
  bool has_times = false;
  {
    const View now = view();
    clicks_learned_ = now.clicks.size();
    if (now.clicks.size() == 0) return;
    learned = learn_blend(now.candidates, now.clicks, threads);
    has_times = now.clicks.present() != 0;
  }
  changing([&] { blend_ = learned.value_or(Blend()); });
  messages.note(fmt::format("{}: {}",
                            learned ? "the weights that best predict held-out clicks"
                                    : "there are too few clicks to learn from, so the weights are the usual",
                            describe(learned.value_or(Blend()), has_times)));
}

void Recommender::learn_if_due(ThreadPool& threads, Messages& messages) {
  std::shared_lock lock(mutex_);
  const bool is_due = clicks_.size() >= 2 * clicks_learned_;
  lock.unlock();
  if (is_due) learn(threads, messages);
}

void Recommender::fix_blend(const Blend& blend) {
  changing([&] {
    blend_ = blend;
    clicks_learned_ = blend_is_fixed;
  });
}

Recommender::View Recommender::view() {
  const std::scoped_lock turn(turnstile_);
  if (!is_fresh_) {
    const std::scoped_lock lock(mutex_);
    candidates_.refresh();
    clicks_.refresh(blend_.popular_half_life);
    is_fresh_ = true;
  }
  return {std::shared_lock(mutex_), candidates_, users_, clicks_, blend_, metadata_};
}

std::optional<User> Recommender::View::find_user(std::string_view id) const {
  const auto user = users.find(plain_id(id));
  return user ? std::optional(static_cast<User>(*user)) : std::nullopt;
}

std::vector<Recommendation> Recommender::View::recommend(std::string_view id,
                                                         std::span<const AnalyzedPost> posts,
                                                         const ListRules& rules) const {
  std::vector<Recommendation> list;
  if (clicks.size() == 0) {
    const Profile profile = candidates.profiler().profile(posts, Profiler::Side::query);
    for (const Match match : TextSearch(candidates, profile, rules).list())
      list.push_back(explained(candidates, profile, match, metadata.has_excerpts));
    return list;
  }
  const Ranker ranker(candidates, clicks, blend, find_user(id), posts, rules);
  for (const Match match : ranker.list(blend)) {
    Recommendation& told =
        list.emplace_back(explained(candidates, ranker.profile(), match, metadata.has_excerpts));
    for (const std::size_t own : ranker.because(match.index, blend, num_reasons))
      told.because.emplace_back(candidates.id(own));
    told.is_popular = ranker.is_mainly_popular(match.index, blend);
  }
  return list;
}

ForEachId Recommender::View::ids() const {
  return [this](const auto& visit) {
    for (std::size_t index = 0; index < candidates.size(); ++index) {
      if (candidates.is_live(index)) visit(candidates.id(index));
    }
  };
}

}  // namespace adlda
