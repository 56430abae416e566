#include "recommend/candidates.h"

#include <fmt/format.h>

#include "base/plain_id.h"
#include "base/strings.h"

namespace adlda {
namespace {

constexpr std::size_t rebuilt_after_one_in = 16;

}  // namespace

ItemId Candidates::item_named(std::string_view id) {
  const auto item = id_at<ItemId>(to_index(items_.add(plain_id(id))));
  first_of_item_.resize(items_.size(), no_candidate);
  return item;
}

std::optional<ItemId> Candidates::find(std::string_view plain) const {
  const auto found = items_.find(plain);
  if (!found) return std::nullopt;
  const auto item = id_at<ItemId>(to_index(*found));
  return first_of_item_[item] != no_candidate ? std::optional(item) : std::nullopt;
}

std::vector<ItemId> Candidates::add(PostBatch posts) {
  constexpr std::size_t max_candidates = to_index(no_candidate);
  if (size() + posts.entries.size() >= max_candidates)
    throw InputError(fmt::format("there are more posts than the limit of {}", with_commas(max_candidates)),
                     "split them");
  const CandidateId first_new = end_id();
  std::vector<ItemId> items;
  for (PostBatch::Entry& entry : posts.entries) {
    PackedPosts post = std::move(entry.post);
    const ItemId item = items.emplace_back(item_named(post.name()));
    if (entry.is_hidden) continue;
    CandidateId& first = first_of_item_[item];
    const bool is_older = first < first_new;
    const bool joins = entry.has_group && first != no_candidate;
    // A group from an earlier call is copied to a new candidate, since its profile changes and the old one
    // may be in the inverted index.
    if (!joins || is_older) {
      posts_.push_back(joins ? posts_[first] : std::exchange(post, {}));
      if (is_older || first == no_candidate) first = end_id();
      entries_.push_back({.item = item});
    }
    if (joins) posts_[first].append(post);
  }
  num_changes_ += size() - to_index(first_new);
  return items;
}

void Candidates::remove(ItemId item) {
  first_of_item_[item] = no_candidate;
  ++num_changes_;
}

void Candidates::refresh() {
  const bool is_cheap = size() <= BoundIndex::block_size && num_changes_ > 0;
  if (!bounds_ || is_cheap || num_changes_ * rebuilt_after_one_in > size())
    return rebuild(profiler_.half_life());
  for (CandidateId candidate = times_.end_id(); candidate < end_id(); ++candidate) {
    for (const AnalyzedPost& post : posts(candidate)) profiler_.add_words_of(post);
  }
  profile_new_candidates();
}

void Candidates::rebuild(std::optional<double> half_life) {
  const auto firsts =
      std::exchange(first_of_item_, IdVector<ItemId, CandidateId>(items_.size(), no_candidate));
  profiler_ = Profiler(profiler_.model(), half_life);
  CandidateId kept{};
  std::size_t max_features = 0;
  for (CandidateId candidate{}; candidate < end_id(); ++candidate) {
    const ItemId item = entries_[candidate].item;
    if (candidate < firsts[item]) continue;
    first_of_item_[item] = std::min(first_of_item_[item], kept);
    for (const AnalyzedPost& post : posts(candidate)) {
      profiler_.learn(post);
      max_features += post.known.size() + post.unknown.size() + post.topics.size();
    }
    entries_[kept] = {.item = item};
    std::swap(posts_[kept], posts_[candidate]);
    ++kept;
  }
  entries_.resize(to_index(kept));
  posts_.resize(to_index(kept));
  bounds_.reset();
  times_.clear();
  starts_ = {0};
  features_ = {};
  // Room for later additions is reserved too, since a reallocation would briefly hold the array in memory
  // twice.
  features_.reserve(max_features + max_features / rebuilt_after_one_in);
  profile_new_candidates();
  const std::optional<Instant> now = half_life ? present(*half_life) : std::nullopt;
  for (CandidateId candidate{}; candidate < end_id(); ++candidate)
    entries_[candidate].freshness =
        static_cast<float>(profiler_.decay(std::min(times_[candidate], now), now));
  make_bounds();
  num_changes_ = 0;
}

void Candidates::profile_new_candidates() {
  while (times_.size() < size()) {
    const Profile profile = profiler_.profile(posts(times_.end_id()), Profiler::Side::candidate);
    append_profile(profile.features, profile.latest);
  }
}

void Candidates::append_profile(std::span<const ProfileFeature> features, std::optional<Instant> time) {
  ProfileFeature largest{.id = feature_at(profiler_.num_topics()), .units = 0};
  for (const ProfileFeature feature : features) {
    if (to_index(feature.id) >= profiler_.num_features()) throw MalformedBytes();
    if (profiler_.is_topic(feature.id) && feature.units > largest.units) largest = feature;
  }
  entries_[times_.end_id()].main_topic = topic_at(to_index(largest.id));
  times_.push_back(time);
  features_.insert(features_.end(), features.begin(), features.end());
  starts_.push_back(features_.size());
}

void Candidates::make_bounds() {
  duplicates_.emplace(
      size(), [&](CandidateId candidate) { return as_chars((*this)[candidate]); },
      [&](CandidateId candidate) { return freshness(candidate); });
  bounds_.emplace(size(), profiler_.num_features(),
                  [&](CandidateId candidate, const BoundIndex::AddValue& add) {
                    if (!duplicates_->is_first(candidate)) return;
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

void Candidates::write(const std::function<void(Bytes& frame)>& write_if_full, Bytes& frame) const {
  profiler_.write(frame);
  put_varint(frame, num_changes_);
  put_varint(frame, features_.size());
  for (CandidateId candidate{}; candidate < end_id(); ++candidate) {
    if (!is_live(candidate)) continue;
    posts_[candidate].write(frame);
    put_array(frame, (*this)[candidate]);
    put_fixed(frame, times_[candidate].has_value());
    if (times_[candidate]) put_fixed(frame, *times_[candidate]);
    write_if_full(frame);
  }
  PackedPosts().write(frame);  // This marks the end.
}

void Candidates::read(const std::function<ByteReader&()>& in) {
  profiler_.read(in());
  num_changes_ = in().varint();
  features_.reserve(std::min<std::uint64_t>(in().varint(), UINT32_MAX));
  for (PackedPosts stored; !(stored = PackedPosts::read(in())).empty();) {
    const ItemId item = item_named(stored.name());
    posts_.push_back(std::move(stored));
    first_of_item_[item] = std::min(first_of_item_[item], end_id());
    entries_.push_back({.item = item});
    const std::vector<ProfileFeature> features = in().array<ProfileFeature>();
    append_profile(features, in().below(2) == 1 ? std::optional(in().fixed<Instant>()) : std::nullopt);
  }
  make_bounds();
}

}  // namespace adlda
