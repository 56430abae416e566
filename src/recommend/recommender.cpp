#include "recommend/recommender.h"

#include "base/private_data.h"
#include "base/unicode.h"
#include "recommend/text_search.h"

namespace adlda {
namespace {

Match explained(const Candidates& candidates, const Profile& profile, ScoredCandidate scored) {
  const Profiler& profiler = candidates.profiler();
  std::vector<Scored<FeatureId>> shared = shared_features(profile.features, candidates[scored.id]);
  std::ranges::sort(shared, [&](const auto& a, const auto& b) {
    return a.score != b.score ? a.score > b.score : profiler.comes_before(a.id, b.id);
  });
  Match match{.id = std::string(candidates.name(scored.id)), .score = scored.score, .topics = {}};
  std::vector<std::string> characters;
  for (const auto [feature, part] : shared) {
    if (profiler.is_topic(feature)) {
      if (match.topics.size() < num_reasons) match.topics.push_back(to_index(feature));
    } else if (profiler.is_word(feature)) {
      if (match.words.size() < num_reasons)
        match.words.push_back(value_without_private(profiler.spelling(feature)));
    } else if (characters.size() < num_reasons && is_ideograph(profiler.character_of(feature))) {
      characters.push_back(utf8_of(profiler.character_of(feature)));
    }
  }
  if (match.words.empty()) match.words = std::move(characters);
  if (!match.topics.empty()) match.category = profiler.model().curation.of(match.topics[0]).name;
  return match;
}

}  // namespace

Recommender::Recommender(std::shared_ptr<const MatchingModel> model, Changes contents, const Blend& blend,
                         ThreadPool& threads, std::optional<double> half_life)
    : model_(std::move(model)), candidates_(*model_->topics, half_life), blend_(blend) {
  candidates_.add(std::move(contents.posts), threads);
  candidates_.build(threads, [&] { add_clicks(std::move(contents.clicks), {}); });
}

void Recommender::apply(Changes changes, const Blend& blend, ThreadPool& threads) {
  const ForkBarrier barrier;
  const std::scoped_lock turn(turnstile_);
  const std::scoped_lock lock(mutex_);
  blend_ = blend;
  remove(changes);
  add_clicks(std::move(changes.clicks), candidates_.add(std::move(changes.posts), threads));
}

void Recommender::remove(Changes& changes) {
  std::map<ItemId, std::pair<Digest, std::vector<std::uint64_t>>> by_item;
  for (const auto& [id, record] : changes.removed_posts) {
    const std::optional<ItemId> item = candidates_.find(id);
    if (!item) continue;  // The post was hidden, or came and went unseen.
    by_item[*item].first = id;
    by_item[*item].second.push_back(record);
  }
  std::vector<ItemId> unclicked;
  for (const Digest& id : changes.unclicked_items) {
    if (const std::optional<ItemId> item = candidates_.find(id)) unclicked.push_back(*item);
    waiting_.erase(std::string(id.bytes()));
  }
  num_removed_clicks_ += clicks_.take(unclicked).size();

  // A post that is being replaced leaves its clicks for the next one.
  std::vector<ItemId> emptied;
  for (auto& [item, removed] : by_item) {
    std::ranges::sort(removed.second);
    candidates_.remove(item, removed.second);
    if (candidates_.of_item(item) == no_candidate) emptied.push_back(item);
  }
  for (const NumberedClick& click : clicks_.take(emptied))
    waiting_[std::string(by_item[click.item].first.bytes())].push_back(click);

  if (changes.clicks_before == 0) return;
  const auto is_old = [&](const NumberedClick& click) {
    return click.time != 0 && click.time < changes.clicks_before;
  };
  const std::size_t num_before = clicks_.size();
  clicks_.remove_if(is_old);
  num_removed_clicks_ += num_before - clicks_.size();
  for (auto& [id, clicks] : waiting_) {
    // As in the store, a user's clicks without a time go with a dated one.
    std::unordered_set<UserId> users;
    for (const NumberedClick& click : clicks) {
      if (is_old(click)) users.insert(click.user);
    }
    num_removed_clicks_ += std::erase_if(clicks, [&](const NumberedClick& click) {
      return is_old(click) || (click.time == 0 && users.contains(click.user));
    });
  }
  std::erase_if(waiting_, [](const auto& entry) { return entry.second.empty(); });
}

void Recommender::add_clicks(ClickBatch batch, std::span<const std::pair<ItemId, Digest>> arrived) {
  IdVector<UserId, UserId> users;
  for (std::size_t user = 0; user < batch.users.size(); ++user)
    users.push_back(id_at<UserId>(to_index(users_.add(batch.users[word_at(user)]))));
  IdVector<ItemId, std::optional<ItemId>> items;
  for (std::size_t item = 0; item < batch.items.size(); ++item)
    items.push_back(candidates_.find(Digest(batch.items[word_at(item)])));

  std::size_t num_kept = 0;
  for (NumberedClick click : batch.clicks) {
    click.user = users[click.user];
    if (items[click.item]) {
      click.item = *items[click.item];
      batch.clicks[num_kept++] = click;
    } else {
      waiting_[std::string(Digest(batch.item_of(click)).bytes())].push_back(click);
    }
  }
  batch.clicks.resize(num_kept);
  for (const auto& [item, id] : arrived) {
    const auto found = waiting_.find(id.bytes());
    if (found == waiting_.end()) continue;
    for (const NumberedClick& click : found->second)
      batch.clicks.push_back({click.user, item, click.time, click.order});
    waiting_.erase(found);
  }
  clicks_.add(std::move(batch.clicks));
  clicks_.refresh(blend_.popular_half_life);
}

bool Recommender::is_worn() const {
  constexpr std::size_t min_removed_clicks = 4096;
  const View now = view();
  return candidates_.is_worn() || num_removed_clicks_ > std::max(min_removed_clicks, clicks_.size() / 8);
}

std::shared_lock<std::shared_mutex> Recommender::lock_for_reading() const {
  const std::scoped_lock turn(turnstile_);
  return std::shared_lock(mutex_);
}

Recommender::View Recommender::view() const {
  return {{}, lock_for_reading(), candidates_, users_, clicks_, blend_};
}

std::optional<UserId> Recommender::View::find_user(std::string_view id) const {
  const auto user = users.find(plain_id(id));
  return user ? std::optional(id_at<UserId>(to_index(*user))) : std::nullopt;
}

std::unordered_set<ItemId> Recommender::View::find_items(std::span<const std::string> ids) const {
  std::unordered_set<ItemId> items;
  for (const std::string& id : ids) {
    if (const std::optional<ItemId> item = find_item(id)) items.insert(*item);
  }
  return items;
}

// A person who has not clicked is ranked as others are only once the log has shown that this pays. A text,
// such as an advertisement, never is: what is popular is no match for it.
bool Recommender::View::uses_clicks(const ListQuery& query, const ResolvedQuery& resolved) const {
  if (clicks.size() == 0) return false;
  return resolved.has_clicks() || resolved.profile().features.empty() ||
         (query.is_person && blend.is_given_or_learned());
}

std::vector<Match> Recommender::View::recommend(const ListQuery& query, const ListRules& rules) const {
  const ResolvedQuery resolved = resolve(query, rules);
  std::vector<Match> list;
  if (!uses_clicks(query, resolved)) {
    for (const ScoredCandidate scored : TextSearch(candidates, resolved.profile(), resolved.rules()).list())
      list.push_back(explained(candidates, resolved.profile(), scored));
    return list;
  }
  const Ranker ranker(resolved, blend.popular_half_life);
  for (const ScoredCandidate scored : ranker.list(blend)) {
    Match& match = list.emplace_back(explained(candidates, resolved.profile(), scored));
    for (const CandidateId own : ranker.because(scored.id, blend, num_reasons))
      match.because.emplace_back(candidates.name(own));
    match.is_popular = ranker.is_mainly_popular(scored.id, blend);
  }
  return list;
}

}  // namespace adlda
