#pragma once

#include <array>
#include <cmath>
#include <vector>

#include "mixture/mixture.h"

namespace adlda {

/// One thread's copy of its shard's rows, which it may change. Beside each is its gain, u_w ln(1 + n_wk / b):
/// what the word adds to the topic's log weight, and 0 where the count is.
class GainRows {
 public:
  /// A dense row has every topic, in order.
  struct Row {
    std::span<const TopicId> topics;
    std::span<const float> counts;
    std::span<const float> gains;
  };

  /// Only the words that `input` has rows for may be asked about afterwards.
  void load(const MixtureInput& input);

  Row operator[](WordId word) const {
    const Place place = places_[to_index(word)];
    return {{topics_.data() + place.start, place.size},
            {counts_.data() + place.start, place.size},
            {gains_.data() + place.start, place.size}};
  }
  /// Starts to fetch the row, so that the cache misses of a document's words overlap.
  void prefetch(WordId word, std::size_t own_topic) const {
    const Place place = places_[to_index(word)];
    constexpr std::size_t floats_per_line = 16;
    const std::size_t end = std::min<std::size_t>(place.size, 8 * floats_per_line);
    for (std::size_t at = 0; at < end; at += floats_per_line) __builtin_prefetch(&gains_[place.start + at]);
    __builtin_prefetch(&counts_[place.start + (place.is_dense ? own_topic : 0)]);
    if (!place.is_dense) __builtin_prefetch(&topics_[place.start]);
  }
  bool is_dense(WordId word) const { return places_[to_index(word)].is_dense; }
  float gain(WordId word, float count) const {
    const auto whole = static_cast<std::size_t>(static_cast<int>(std::min<float>(count, num_tabled)));
    const bool is_tabled = whole < num_tabled && static_cast<float>(whole) == count;
    return weights_[to_index(word)] * (is_tabled ? logs_[whole] : log_of(count));
  }

  void add(WordId word, TopicId topic, float change);

 private:
  struct Place {
    std::size_t start;
    std::uint16_t size;
    std::uint16_t capacity;
    bool is_dense;
  };

  /// Nearly all counts are small and whole, and have their logarithms in a table.
  static constexpr std::size_t num_tabled = 256;

  float log_of(float count) const { return std::log(1 + std::max(count, 0.0F) * inverse_prior_); }
  /// Gives the row room at the end, and takes along what it has.
  void relocate(Place& place, std::size_t capacity);

  std::size_t num_topics_ = 0;
  std::span<const float> weights_;
  float inverse_prior_ = 0;
  std::array<float, num_tabled> logs_{};
  std::vector<Place> places_;
  std::size_t used_ = 0;  // Of the three arrays, which keep their size from one shard to the next.
  std::vector<TopicId> topics_;
  std::vector<float> counts_;
  std::vector<float> gains_;
};

}  // namespace adlda
