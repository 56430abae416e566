#include "recommend/candidates.h"

#include "base/strings.h"
#include "logs/pairs.h"

namespace adlda {
namespace {

constexpr std::size_t rebuilt_after_one_in = 16;

}  // namespace

Item Candidates::item_named(std::string_view id) {
  const auto item = static_cast<Item>(items_.add(plain_id(id)));
  first_of_item_.resize(items_.size(), none);
  return item;
}

std::optional<Item> Candidates::find(std::string_view plain) const {
  const auto item = items_.find(plain);
  return item && first_of_item_[to_index(*item)] != none ? std::optional(static_cast<Item>(*item))
                                                         : std::nullopt;
}

std::vector<Item> Candidates::add(std::vector<Bytes> posts) {
  if (size() + posts.size() >= none)
    throw InputError(fmt::format("there are more posts than the limit of {}", with_commas(none)),
                     "split them");
  const std::size_t num_older = size();
  std::vector<Item> items;
  for (Bytes& given : posts) {
    const Bytes bytes = std::move(given);
    const AnalyzedPost post(bytes);
    const Item item = items.emplace_back(item_named(post.name));
    if (post.excerpt == PostReader::hidden_mark) continue;
    std::uint32_t& first = first_of_item_[item];
    const bool is_older = first < num_older;
    const bool joins = post.has_group && first != none;
    if (!joins || is_older) {
      posts_.push_back(joins ? posts_[first] : Bytes());
      if (is_older || first == none) first = static_cast<std::uint32_t>(size());
      entries_.push_back({item});
    }
    put_string(posts_[joins ? first : size() - 1], bytes);
  }
  num_changes_ += size() - num_older;
  return items;
}

void Candidates::remove(Item item) {
  first_of_item_[item] = none;
  ++num_changes_;
}

void Candidates::refresh() {
  const bool is_cheap = size() <= BoundIndex::block_size && num_changes_ > 0;
  if (!bounds_ || is_cheap || num_changes_ * rebuilt_after_one_in > size())
    return rebuild(profiler_.half_life());
  for (std::size_t index = times_.size(); index < size(); ++index) {
    for (const AnalyzedPost& post : posts(index)) profiler_.add_words_of(post);
  }
  profile_the_new();
}

void Candidates::rebuild(std::optional<double> half_life) {
  const std::vector<std::uint32_t> firsts = std::exchange(first_of_item_, std::vector(items_.size(), none));
  profiler_ = Profiler(profiler_.model(), half_life);
  std::uint32_t kept = 0;
  std::size_t most_features = 0;
  for (std::size_t index = 0; index < size(); ++index) {
    const Item item = entries_[index].item;
    if (index < firsts[item]) continue;
    first_of_item_[item] = std::min(first_of_item_[item], kept);
    for (const AnalyzedPost& post : posts(index)) {
      profiler_.learn(post);
      most_features += post.known.size() + post.unknown.size() + post.topics.size();
    }
    entries_[kept] = {item};
    std::swap(posts_[kept++], posts_[index]);
  }
  entries_.resize(kept);
  posts_.resize(kept);
  bounds_.reset();
  times_.clear();
  starts_ = {0};
  features_ = {};
  features_.reserve(most_features + most_features / rebuilt_after_one_in);  // Growing would hold it twice.
  profile_the_new();
  const std::optional<Instant> now = half_life ? present(*half_life) : std::nullopt;
  for (std::size_t index = 0; index < size(); ++index)
    entries_[index].freshness = static_cast<float>(profiler_.decay(std::min(times_[index], now), now));
  make_bounds();
  num_changes_ = 0;
}

void Candidates::profile_the_new() {
  while (times_.size() < size()) {
    const Profile profile = profiler_.profile(posts(times_.size()), Profiler::Side::candidate);
    append_profile(profile.features, profile.latest);
  }
}

void Candidates::append_profile(std::span<const ProfileFeature> features, std::optional<Instant> time) {
  ProfileFeature largest{static_cast<std::uint32_t>(profiler_.num_topics()), 0};
  for (const ProfileFeature feature : features) {
    if (feature.id >= profiler_.num_features()) throw MalformedBytes();
    if (feature.id < profiler_.num_topics() && feature.units > largest.units) largest = feature;
  }
  entries_[times_.size()].main_topic = topic_at(largest.id);
  times_.push_back(time);
  features_.insert(features_.end(), features.begin(), features.end());
  starts_.push_back(features_.size());
}

void Candidates::make_bounds() {
  duplicates_.emplace(
      size(), [&](std::size_t index) { return as_chars((*this)[index]); },
      [&](std::size_t index) { return freshness(index); });
  bounds_.emplace(size(), profiler_.num_features(), [&](std::size_t index, const BoundIndex::AddValue& add) {
    if (!duplicates_->is_first(index)) return;
    for (const ProfileFeature feature : (*this)[index])
      add(feature.id, std::min(1.0, feature.value() * freshness(index)));
  });
}

// Up to 1% of the times are outliers, such as a mistyped year, if the gap before them exceeds the span of the
// next tenth plus three times `days`.
std::optional<Instant> Candidates::present(double days) const {
  constexpr std::size_t fewest_to_tell = 10;
  std::vector<Instant> times;
  for (std::size_t index = 0; index < times_.size(); ++index) {
    if (times_[index] && is_live(index)) times.push_back(*times_[index]);
  }
  if (times.empty()) return std::nullopt;
  std::ranges::sort(times, std::greater{});
  if (times.size() < fewest_to_tell) return times[0];
  std::size_t latest = divide_up(times.size(), 100);
  const auto widest_gap = times[latest] - times[latest + times.size() / 10] + 3 * days * std::chrono::days(1);
  while (latest > 0 && times[latest - 1] - times[latest] <= widest_gap) --latest;
  return times[latest];
}

std::string_view Candidates::id(std::size_t index) const {
  ByteReader first(ByteReader(posts_[index]).string());
  first.varint();
  return first.string();
}

std::string_view Candidates::excerpt(std::size_t index) const {
  const std::vector<AnalyzedPost> all = posts(index);
  return std::ranges::max_element(all.rbegin(), all.rend(), {}, &AnalyzedPost::time)->excerpt;
}

void Candidates::write(const std::function<void(Bytes& frame)>& write_if_full, Bytes& frame) const {
  profiler_.write(frame);
  put_varint(frame, num_changes_);
  put_varint(frame, features_.size());
  for (std::size_t index = 0; index < size(); ++index) {
    if (!is_live(index)) continue;
    put_string(frame, posts_[index]);
    put_array(frame, (*this)[index]);
    put_fixed(frame, times_[index].has_value());
    if (times_[index]) put_fixed(frame, *times_[index]);
    write_if_full(frame);
  }
  put_string(frame, "");
}

void Candidates::read(const std::function<ByteReader&()>& in) {
  profiler_.read(in());
  num_changes_ = in().varint();
  features_.reserve(std::min<std::uint64_t>(in().varint(), UINT32_MAX));
  for (std::string_view bytes; !(bytes = in().string()).empty();) {
    posts_.emplace_back(bytes);
    const Item item = item_named(id(size()));
    first_of_item_[item] = std::min(first_of_item_[item], static_cast<std::uint32_t>(size()));
    entries_.push_back({item});
    const std::vector<ProfileFeature> features = in().array<ProfileFeature>();
    append_profile(features, in().below(2) == 1 ? std::optional(in().fixed<Instant>()) : std::nullopt);
  }
  make_bounds();
}

}  // namespace adlda
