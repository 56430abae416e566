#include "recommend/recommender.h"

#include <fmt/format.h>

#include "base/private_data.h"
#include "base/strings.h"
#include "recommend/clicks/learning.h"

namespace adlda {
namespace {

/// The value of `clicks_learned_` for a blend that was given. No log reaches it, and doubling it does not
/// overflow.
constexpr std::uint64_t blend_is_fixed = UINT64_MAX / 2;

Match explained(const Candidates& candidates, const Profile& profile, ScoredCandidate scored,
                bool with_excerpt) {
  const Profiler& profiler = candidates.profiler();
  const auto shared = std::bind_front(shared_features, std::span(profile.features), candidates[scored.id]);
  const FeatureId first_word = feature_at(profiler.num_topics());
  Match match{.id = std::string(candidates.name(scored.id)), .score = scored.score, .topics = {}};
  for (const FeatureId topic : shared(FeatureId(), first_word, num_reasons))
    match.topics.push_back(to_index(topic));
  for (const FeatureId word : shared(first_word, feature_at(profiler.num_features()), num_reasons))
    match.words.push_back(value_without_private(profiler.spelling(word)));
  if (!match.topics.empty()) match.category = profiler.model().curation.of(match.topics[0]).name;
  // The excerpt is masked again here, because an earlier release stored excerpts unmasked.
  if (with_excerpt) match.text = without_private(candidates.excerpt(scored.id));
  return match;
}

}  // namespace

std::vector<ItemId> Recommender::add(PostBatch posts, const Metadata& metadata) {
  return with_write_lock([&] {
    const bool is_first = metadata_.num_posts == 0;
    if (!is_first && ascii_lower(metadata.group_column) != ascii_lower(metadata_.group_column))
      throw InputError("the index's posts were pooled in another way",
                       "give the same " + option_named("group-by"));
    metadata_ = {.group_column = metadata.group_column,
                 .num_posts = metadata_.num_posts + posts.entries.size(),
                 .has_excerpts = metadata_.has_excerpts || metadata.has_excerpts,
                 .has_integer_ids = metadata.has_integer_ids && (is_first || metadata_.has_integer_ids)};
    return candidates_.add(std::move(posts));
  });
}

ClickBatch Recommender::look_up_clicks(
    const std::function<void(const Vocabulary&, const VisitClick&)>& read) {
  ClickBatch batch;
  const std::shared_lock lock(mutex_);
  read(candidates_.items(), [&](std::string_view user, std::string_view id, std::optional<Instant> time) {
    const auto number = id_at<UserId>(to_index(batch.users.add(user)));
    if (const std::optional<ItemId> item = candidates_.find(id)) {
      batch.clicks.push_back({number, *item, click_time(time)});
    } else {
      batch.unknown_items.add(id);
    }
  });
  return batch;
}

void Recommender::click(ClickBatch batch) {
  with_write_lock([&] {
    IdVector<UserId, UserId> own_ids;
    for (std::size_t user = 0; user < batch.users.size(); ++user)
      own_ids.push_back(id_at<UserId>(to_index(users_.add(batch.users[word_at(user)]))));
    for (NumberedClick& click : batch.clicks) click.user = own_ids[click.user];
    // Another thread may have removed an item since it was looked up.
    std::erase_if(batch.clicks, [&](const NumberedClick& click) {
      return candidates_.of_item(click.item) == no_candidate;
    });
    clicks_.add(std::move(batch.clicks));
  });
}

std::size_t Recommender::remove(std::span<const std::string> ids) {
  return with_write_lock([&] {
    std::size_t found = 0;
    for (const std::string& id : ids) {
      const std::optional<ItemId> item = candidates_.find(plain_id(id));
      if (!item) continue;
      candidates_.remove(*item);
      clicks_.remove(*item);
      ++found;
    }
    return found;
  });
}

void Recommender::expire(Instant before) {
  with_write_lock([&] {
    candidates_.refresh();
    for (CandidateId candidate{}; candidate < candidates_.end_id(); ++candidate) {
      if (candidates_.is_live(candidate) && candidates_.time(candidate).value_or(before) < before)
        candidates_.remove(candidates_.item_of(candidate));
    }
    clicks_.remove_if([&](const NumberedClick& click) {
      return (click.time != 0 && click.time < click_time(before)) ||
             candidates_.of_item(click.item) == no_candidate;
    });
    Vocabulary active;
    for (const UserId user : clicks_.drop_idle_users()) active.add(users_[word_at(to_index(user))]);
    users_ = std::move(active);
    clicks_learned_ = clicks_learned_ == blend_is_fixed
                          ? blend_is_fixed
                          : std::min<std::uint64_t>(clicks_learned_, clicks_.size());
  });
}

void Recommender::rebuild(std::optional<double> half_life) {
  with_write_lock([&] { candidates_.rebuild(half_life); });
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
  with_write_lock([&] { blend_ = learned.value_or(Blend()); });
  messages.note(fmt::format("{}: {}",
                            learned ? "the weights that best predict held-out clicks"
                                    : "there are too few clicks to learn from, so the weights are the usual",
                            describe(learned.value_or(Blend()), has_times)));
}

bool Recommender::is_due_to_learn() {
  const std::shared_lock lock(mutex_);
  return clicks_.size() >= 2 * clicks_learned_;
}

void Recommender::fix_blend(const Blend& blend) {
  with_write_lock([&] {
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

std::optional<UserId> Recommender::View::find_user(std::string_view id) const {
  const auto user = users.find(plain_id(id));
  return user ? std::optional(id_at<UserId>(to_index(*user))) : std::nullopt;
}

std::vector<Match> Recommender::View::recommend(std::string_view id, std::span<const AnalyzedPost> posts,
                                                const ListRules& rules) const {
  std::vector<Match> list;
  if (clicks.size() == 0) {
    const Profile profile = candidates.profiler().profile(posts, Profiler::Side::query);
    for (const ScoredCandidate scored : TextSearch(candidates, profile, rules).list())
      list.push_back(explained(candidates, profile, scored, metadata.has_excerpts));
    return list;
  }
  const Ranker ranker(candidates, clicks, blend, find_user(id), posts, rules);
  for (const ScoredCandidate scored : ranker.list(blend)) {
    Match& match = list.emplace_back(explained(candidates, ranker.profile(), scored, metadata.has_excerpts));
    for (const CandidateId own : ranker.because(scored.id, blend, num_reasons))
      match.because.emplace_back(candidates.name(own));
    match.is_popular = ranker.is_mainly_popular(scored.id, blend);
  }
  return list;
}

ForEachId Recommender::View::ids() const {
  return [this](const auto& visit) {
    for (CandidateId candidate{}; candidate < candidates.end_id(); ++candidate) {
      if (candidates.is_live(candidate)) visit(candidates.name(candidate));
    }
  };
}

}  // namespace adlda
