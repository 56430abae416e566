#include "recommend/candidates.h"

#include <fmt/format.h>

#include "base/plain_id.h"
#include "base/strings.h"

namespace adlda {
namespace {

/// Candidates are worn once more than one in this many have been added or removed, and at least `min_wear`.
constexpr std::size_t worn_after_one_in = 16;
constexpr std::size_t min_wear = 1024;
/// A word and its characters. Room that is reserved and never used takes no memory.
constexpr std::size_t features_per_word = 4;

}  // namespace

std::optional<ItemId> Candidates::find(const Digest& id) const {
  const auto found = items_.find(id.bytes());
  if (!found) return std::nullopt;
  const auto item = id_at<ItemId>(to_index(*found));
  return of_item_[item] != no_candidate ? std::optional(item) : std::nullopt;
}

std::uint32_t Candidates::owner_named(std::string_view id) {
  return id.empty() ? 0 : static_cast<std::uint32_t>(hash_bytes(plain_id(id))) | 1U;
}

PackedPosts Candidates::take(ItemId item) {
  const CandidateId candidate = std::exchange(of_item_[item], no_candidate);
  if (candidate == no_candidate) return {};
  ++num_removed_;
  if (candidate < times_.end_id()) profiler_.count_characters((*this)[candidate], -1);
  misplaced_.erase(item);
  return std::exchange(posts_[candidate], {});
}

void Candidates::append(ItemId item, PackedPosts posts) {
  of_item_[item] = end_id();
  entries_.push_back({.item = item});
  posts_.push_back(std::move(posts));
}

std::vector<std::pair<ItemId, Digest>> Candidates::add(std::vector<PackedPosts> posts, ThreadPool& threads) {
  constexpr std::size_t max_candidates = to_index(no_candidate);
  if (size() + posts.size() >= max_candidates)
    throw InputError(fmt::format("there are more posts than the limit of {}", with_commas(max_candidates)),
                     "split them");
  std::vector<std::pair<ItemId, Digest>> arrived;
  std::size_t max_features = 0;
  const auto count_words = [&] {
    for (const PackedPosts& packed : posts) {
      for (const AnalyzedPost& post : packed.unpack()) {
        profiler_.learn(post);
        max_features += features_per_word * (post.known.size() + post.unknown.size()) +
                        post.leftovers.size() + post.topics.size();
      }
    }
  };
  std::vector<ItemId> items;
  const auto look_up_items = [&] {
    for (const PackedPosts& packed : posts) {
      const Digest id(plain_id(packed.name()));
      const ItemId item = items.emplace_back(id_at<ItemId>(to_index(items_.add(id.bytes()))));
      of_item_.resize(items_.size(), no_candidate);
      if (of_item_[item] == no_candidate) arrived.emplace_back(item, id);
    }
  };
  threads.for_each(2, [&](std::size_t task, std::size_t) { task == 0 ? count_words() : look_up_items(); });

  // A candidate that gets another post moves to the end. Its profile changes, and the old one may be in the
  // inverted index. Those that moved within this call leave gaps, which are closed at once.
  const CandidateId first_new = end_id();
  for (std::size_t at = 0; at < posts.size(); ++at) {
    PackedPosts all = take(items[at]);
    if (all.empty()) {
      all = std::move(posts[at]);
    } else {
      all.append(std::exchange(posts[at], {}));
    }
    append(items[at], std::move(all));
  }
  CandidateId kept = first_new;
  for (CandidateId candidate = first_new; candidate < end_id(); ++candidate) {
    if (!is_live(candidate)) continue;
    of_item_[item_of(candidate)] = kept;
    entries_[kept] = entries_[candidate];
    std::swap(posts_[kept], posts_[candidate]);
    ++kept;
  }
  num_removed_ -= size() - to_index(kept);
  entries_.resize(to_index(kept));
  posts_.resize(to_index(kept));

  // Room for later additions is reserved too, since a reallocation would hold the array in memory twice, and
  // keep queries waiting.
  if (!bounds_) features_.reserve(max_features + 2 * max_features / worn_after_one_in);
  profile_new_candidates(threads);
  return arrived;
}

void Candidates::remove(ItemId item, std::span<const std::uint64_t> records) {
  PackedPosts rest;
  for (const AnalyzedPost& post : take(item).unpack()) {
    if (std::ranges::binary_search(records, post.record)) {
      profiler_.forget(post);
    } else {
      rest.append(PackedPosts(post));
    }
  }
  if (rest.empty()) return;
  append(item, std::move(rest));
  misplaced_.insert(item);
}

bool Candidates::is_worn() const {
  const std::size_t wear = num_removed_ + size() - bounds_->size();
  return !misplaced_.empty() || (wear >= min_wear && wear * worn_after_one_in > size());
}

void Candidates::profile_new_candidates(ThreadPool& threads) {
  constexpr std::size_t max_profiles = 1 << 14;  // They wait in memory for their turn.
  std::vector<Profile> profiles;
  while (times_.size() < size()) {
    profiles.resize(std::min(max_profiles, size() - times_.size()));
    for_each_in_runs(threads, profiles.size(), [&](std::size_t at, std::size_t) {
      const auto candidate = id_at<CandidateId>(times_.size() + at);
      const std::vector<AnalyzedPost> all = posts(candidate);
      profiles[at] = profiler_.profile(all, Profiler::Side::candidate);
      if (!all.empty())
        entries_[candidate].owner = owner_named(all.back().has_group ? all.back().name : all.back().author);
    });
    for (const Profile& profile : profiles) append_profile(profile);
  }
}

void Candidates::append_profile(const Profile& profile) {
  const CandidateId candidate = times_.end_id();
  ProfileFeature largest{.id = feature_at(profiler_.num_topics()), .units = 0};
  for (const ProfileFeature feature : profile.features) {
    if (profiler_.is_topic(feature.id) && feature.units > largest.units) largest = feature;
  }
  entries_[candidate].main_topic = topic_at(to_index(largest.id));
  if (is_live(candidate)) profiler_.count_characters(profile.features, 1);
  times_.push_back(profile.latest);
  features_.insert(features_.end(), profile.features.begin(), profile.features.end());
  starts_.push_back(features_.size());
  if (bounds_) duplicates_.add(candidate, as_chars((*this)[candidate]));
}

void Candidates::chain_duplicates() {
  std::vector<CandidateId> freshest_first;
  const std::optional<double> half_life = profiler_.half_life();
  const std::optional<Instant> now = half_life ? present(*half_life) : std::nullopt;
  for (CandidateId candidate{}; candidate < end_id(); ++candidate) {
    entries_[candidate].freshness =
        static_cast<float>(profiler_.decay(std::min(times_[candidate], now), now));
    freshest_first.push_back(candidate);
  }
  if (now)
    std::ranges::stable_sort(freshest_first, std::greater{}, std::bind_front(&Candidates::freshness, this));
  for (const CandidateId candidate : freshest_first) duplicates_.add(candidate, as_chars((*this)[candidate]));
}

void Candidates::build(ThreadPool& threads, const std::function<void()>& meanwhile) {
  threads.for_each(2, [&](std::size_t task, std::size_t) { task == 0 ? chain_duplicates() : meanwhile(); });
  bounds_.emplace(size(), profiler_.num_features(), threads, [&](CandidateId candidate, const auto& add) {
    if (!duplicates_.is_first(candidate)) return;
    for (const ProfileFeature feature : (*this)[candidate])
      add(feature.id, std::min(1.0, feature.value() * freshness(candidate)));
  });
}

// The newest 1% of the times may be outliers, such as a mistyped year. They are ignored if a gap separates
// them from the rest that is wider than the span of the next 10% of the times plus three times `days`.
std::optional<Instant> Candidates::present(double days) const {
  constexpr std::size_t min_times_for_outliers = 10;
  std::vector<Instant> times;
  for (CandidateId candidate{}; candidate < times_.end_id(); ++candidate) {
    if (times_[candidate] && is_live(candidate)) times.push_back(*times_[candidate]);
  }
  if (times.empty()) return std::nullopt;
  std::ranges::sort(times, std::greater{});
  if (times.size() < min_times_for_outliers) return times[0];
  std::size_t latest = divide_up(times.size(), 100);
  const auto widest_gap = times[latest] - times[latest + times.size() / 10] + 3 * days * std::chrono::days(1);
  while (latest > 0 && times[latest - 1] - times[latest] <= widest_gap) --latest;
  return times[latest];
}

std::string Candidates::excerpt(CandidateId candidate) const {
  const std::vector<AnalyzedPost> all = posts(candidate);
  return std::ranges::max_element(all.rbegin(), all.rend(), {}, &AnalyzedPost::time)->excerpt;
}

}  // namespace adlda
