#include "recommend/candidates.h"

#include <malloc.h>

#include "base/hash.h"

namespace adlda {

namespace {

/// The time that ages are measured from: the latest one, ignoring outliers such as a mistyped year. Up to 1%
/// of the times are outliers if the gap before them exceeds the span of the next tenth plus three half-lives.
std::optional<LocalTime> present_of(std::vector<std::optional<LocalTime>> times,
                                    std::optional<double> half_life) {
  constexpr std::size_t fewest_to_tell = 10;
  std::erase(times, std::nullopt);
  if (times.empty() || !half_life) return std::nullopt;
  std::ranges::sort(times, std::greater{});
  if (times.size() < fewest_to_tell) return times[0];
  std::size_t latest = divide_up(times.size(), 100);
  const auto widest_gap =
      *times[latest] - *times[latest + times.size() / 10] + 3 * *half_life * std::chrono::days(1);
  while (latest > 0 && *times[latest - 1] - *times[latest] <= widest_gap) --latest;
  return times[latest];
}

}  // namespace

Candidates::Candidates(PostGroups& groups, const Profiler& profiler, std::size_t most_features) {
  features_.reserve(most_features);  // Growing would hold it twice.
  starts_.reserve(groups.size() + 1);
  label_starts_.reserve(groups.size());
  pack(groups, profiler);
  groups = {};
  duplicates_.emplace(
      size(), [&](std::size_t index) { return as_chars((*this)[index]); },
      [&](std::size_t index) { return freshness(index); });
  ::malloc_trim(0);  // Memory freed after reading would otherwise add to the peak.
  bounds_.emplace(size(), profiler.num_features(), [&](std::size_t index, const BoundIndex::AddValue& add) {
    if (!duplicates_->is_first(index)) return;
    for (const Feature feature : (*this)[index])
      add(feature.id, std::min(1.0, feature.value() * freshness(index)));
  });
}

void Candidates::pack(PostGroups& groups, const Profiler& profiler) {
  std::vector<std::optional<LocalTime>> times;
  times.reserve(groups.size());

  for (std::size_t index = 0; index < groups.size(); ++index) {
    const Bytes bytes = groups.read(index);
    const std::vector<Post> posts = posts_in(bytes);
    const Profile profile = profiler.profile(posts, Profiler::Side::candidate);
    features_.insert(features_.end(), profile.features.begin(), profile.features.end());
    starts_.push_back(features_.size());
    times.push_back(profile.latest);

    Feature largest{static_cast<std::uint32_t>(profiler.num_topics()), 0};
    for (const Feature feature : profile.features) {
      if (feature.id < profiler.num_topics() && feature.units > largest.units) largest = feature;
    }
    main_topics_.push_back(topic_at(largest.id));
    label_starts_.push_back(labels_.size());
    put_string(labels_, posts[0].name);
    put_string(labels_, std::ranges::max_element(posts.rbegin(), posts.rend(), {}, &Post::time)->excerpt);
    for (const Post& post : posts) {
      if (post.record >= of_record_.size()) of_record_.resize(post.record + 1);
      of_record_[post.record] = static_cast<std::uint32_t>(index);
    }
  }
  const std::optional<LocalTime> now = present_of(times, profiler.half_life());
  for (const std::optional<LocalTime> time : times) {
    num_ahead_ += now && time > now ? 1 : 0;
    freshness_.push_back(static_cast<float>(profiler.decay(std::min(time, now), now)));
  }
}

std::string_view Candidates::excerpt(std::size_t index) const {
  ByteReader in = label(index);
  in.string();
  return in.string();
}

std::size_t Candidates::count_repeated_ids() const {
  std::vector<std::uint64_t> hashes(size());
  for (std::size_t index = 0; index < size(); ++index) hashes[index] = hash_bytes(id(index));
  std::ranges::sort(hashes);
  return static_cast<std::size_t>(hashes.end() - std::unique(hashes.begin(), hashes.end()));
}

}  // namespace adlda
