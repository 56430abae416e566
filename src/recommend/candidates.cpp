#include "recommend/candidates.h"

#include <malloc.h>
#include <algorithm>

#include "base/hash.h"

namespace adlda {

Candidates::Candidates(PostGroups& groups, const Profiler& profiler, std::size_t most_features)
    : num_topics_(profiler.num_topics()), num_features_(profiler.num_features()) {
  features_.reserve(most_features);  // Growing would hold it twice.
  starts_.reserve(groups.size() + 1);
  label_starts_.reserve(groups.size());
  pack(groups, profiler);
  groups = {};
  twins_.emplace(
      size(), [&](std::size_t index) { return as_chars((*this)[index]); },
      [&](std::size_t index) { return freshness(index); });
  ::malloc_trim(0);  // What reading has freed would otherwise count towards the peak.
  bounds_.emplace(size(), num_features_, [&](std::size_t index, const BoundIndex::AddValue& add) {
    if (!twins_->is_first(index)) return;
    for (const Feature feature : (*this)[index])
      add(feature.id, std::min(1.0, feature.value() * freshness(index)));
  });
}

void Candidates::pack(PostGroups& groups, const Profiler& profiler) {
  std::vector<std::optional<LocalTime>> times;
  times.reserve(groups.size());
  std::optional<LocalTime> now;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    const Bytes bytes = groups.read(index);
    const std::vector<Post> posts = posts_in(bytes);
    const Profile profile = profiler.profile(posts, Profiler::Side::candidate);
    features_.insert(features_.end(), profile.features.begin(), profile.features.end());
    starts_.push_back(features_.size());
    now = std::max(now, times.emplace_back(profile.latest));

    Feature largest{static_cast<std::uint32_t>(num_topics_), 0};
    for (const Feature feature : profile.features) {
      if (feature.id < num_topics_ && feature.units > largest.units) largest = feature;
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
  for (const std::optional<LocalTime> time : times)
    freshness_.push_back(static_cast<float>(profiler.decay(time, now)));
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
