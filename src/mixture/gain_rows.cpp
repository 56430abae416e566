#include "mixture/gain_rows.h"

#include <algorithm>
#include <utility>

namespace adlda {
namespace {

/// A word in more than one topic of this many is quicker to add as a vector, zeros and all.
constexpr std::size_t dense_from_one_topic_in = 6;

}  // namespace

void GainRows::relocate(Place& place, std::size_t capacity) {
  const std::size_t start = std::exchange(used_, used_ + capacity);
  const auto move = [&](auto& values) {
    if (values.size() < used_) values.resize(used_);
    std::copy_n(values.data() + place.start, place.size, values.data() + start);
  };
  move(topics_);
  move(counts_);
  move(gains_);
  place.start = start;
  place.capacity = static_cast<std::uint16_t>(capacity);
}

void GainRows::load(const MixtureInput& input) {
  num_topics_ = input.sizes.size();
  weights_ = input.weights;
  inverse_prior_ = static_cast<float>(1 / input.priors.word);
  places_.resize(weights_.size());
  used_ = 0;
  for (std::size_t count = 0; count < num_tabled; ++count) logs_[count] = log_of(static_cast<float>(count));
  input.counts([&](WordId word, std::span<const TopicCount> row) {
    const bool is_dense = row.size() * dense_from_one_topic_in > num_topics_;
    Place& place = places_[to_index(word)] = {0, 0, 0, is_dense};
    relocate(place, is_dense ? num_topics_ : row.size() + 1 + row.size() / 4);
    for (; is_dense && place.size < num_topics_; ++place.size) {
      topics_[place.start + place.size] = topic_at(place.size);
      counts_[place.start + place.size] = gains_[place.start + place.size] = 0;
    }
    for (const TopicCount& cell : row) {
      const std::size_t at = place.start + (is_dense ? to_index(cell.topic) : place.size++);
      topics_[at] = cell.topic;
      counts_[at] = static_cast<float>(cell.count);
      gains_[at] = gain(word, counts_[at]);
    }
  });
}

void GainRows::add(WordId word, TopicId topic, float change) {
  Place& place = places_[to_index(word)];
  const std::span<const TopicId> topics = (*this)[word].topics;
  const std::size_t offset =
      place.is_dense ? to_index(topic)
                     : static_cast<std::size_t>(std::ranges::find(topics, topic) - topics.begin());
  if (offset == place.size) {
    if (place.size == place.capacity) relocate(place, std::min(2 * offset, num_topics_));
    counts_[place.start + place.size] = 0;
    topics_[place.start + place.size++] = topic;
  }
  gains_[place.start + offset] = gain(word, counts_[place.start + offset] += change);
}

}  // namespace adlda
