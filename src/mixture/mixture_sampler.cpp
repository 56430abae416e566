#include "mixture/mixture_sampler.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "base/special_functions.h"

namespace adlda {

namespace {

/// Below this, a weight is lost in rounding.
constexpr double least_log_ratio_drawn = -40;

}  // namespace

double MixtureSampler::Choices::close() {
  double largest = -std::numeric_limits<double>::infinity();
  for (const auto& [topic, log_weight] : entries_) largest = std::max(largest, log_weight);
  if (entries_.size() < 2) return largest;
  double sum = 0;
  for (auto& [topic, value] : entries_)
    value = sum += value - largest > least_log_ratio_drawn ? std::exp(value - largest) : 0;
  return largest + std::log(sum);
}

TopicId MixtureSampler::Choices::pick(double uniform) const {
  const double target = uniform * entries_.back().second;
  return topic_at(std::find_if(entries_.begin(), entries_.end() - 1, [&](const auto& entry) {
                    return entry.second > target;
                  })->first);
}

void MixtureSampler::change_topic(std::size_t topic, double documents, double mass) {
  sizes_[topic] += documents;
  masses_[topic] += mass;
  log_sizes_[topic] = static_cast<float>(std::log(sizes_[topic]));
  slopes_[topic] = static_cast<float>(std::log(masses_[topic]) - 1 / masses_[topic]);
  least_slope_ = std::min(least_slope_, slopes_[topic]);
}

/// The document stays in the counts, since most stay where they are: its own topic is worked out apart.
void MixtureSampler::add_gains(std::span<const Term> terms, std::size_t own) {
  if (touches_all_) std::ranges::fill(gains_, 0.0F);
  for (const TopicId topic : std::span(touched_).first(std::exchange(num_touched_, 0)))
    gains_[to_index(topic)] = 0;
  touches_all_ = std::ranges::any_of(terms, [&](const Term& term) { return rows_.is_dense(term.word); });

  float* const gains = gains_.data();
  own_counts_.clear();
  for (const Term& term : terms) {
    const GainRows::Row row = rows_[term.word];
    std::size_t own_at = own;
    if (rows_.is_dense(term.word)) {
      for (std::size_t topic = 0; topic < row.gains.size(); ++topic) gains[topic] += row.gains[topic];
    } else {
      for (std::size_t i = 0; i < row.topics.size(); ++i) {
        const std::size_t topic = to_index(row.topics[i]);
        if (!touches_all_) {
          touched_[num_touched_] = row.topics[i];
          num_touched_ += gains[topic] == 0 && row.gains[i] > 0 ? 1 : 0;
        }
        gains[topic] += row.gains[i];
        own_at = topic == own ? i : own_at;
      }
    }
    own_counts_.push_back(row.counts[own_at]);
  }
  double own_gain = 0;  // In a loop of its own, which need not wait for each count to come from memory.
  for (std::size_t i = 0; i < terms.size(); ++i) own_gain += rows_.gain(terms[i].word, own_counts_[i] - 1);
  own_log_weight_ = std::log(sizes_[own] - 1) + own_gain - log_rising(masses_[own] - length_, length_);
}

double MixtureSampler::log_weight(std::size_t topic) const {
  return double{log_sizes_[topic]} + gains_[topic] - log_rising(masses_[topic], length_);
}

/// Returns the log of a bound on the weight of all other topics. ln G is convex, so
/// ln G(T + U) - ln G(T) is at least U times its slope at T.
double MixtureSampler::list_near_topics(std::size_t own) {
  near_.clear();
  near_.add(own, own_log_weight_);
  near_topics_.assign(1, own);
  const auto length = static_cast<float>(length_);
  auto cutoff = static_cast<float>(own_log_weight_ - margin_ - log_topics_);
  const auto bound = [&](std::size_t topic) {
    return log_sizes_[topic] + gains_[topic] - length * slopes_[topic];
  };
  const auto consider = [&](std::size_t topic) {
    if (bound(topic) <= cutoff || topic == own) [[likely]]
      return;
    const double exact = log_weight(topic);
    near_.add(topic, exact);
    near_topics_.push_back(topic);
    cutoff = std::max(cutoff, static_cast<float>(exact - margin_ - log_topics_));
  };
  if (touches_all_) {
    // Most groups of topics have none that is near, which a loop without branches finds out.
    constexpr std::size_t group = 8;
    std::size_t first = 0;
    for (; first + group <= gains_.size(); first += group) {
      int num_near = 0;
      for (std::size_t at = 0; at < group; ++at) num_near += bound(first + at) > cutoff ? 1 : 0;
      for (std::size_t at = 0; num_near > 0 && at < group; ++at) consider(first + at);
    }
    for (; first < gains_.size(); ++first) consider(first);
    return cutoff + log_topics_;
  }
  for (const TopicId topic : std::span(touched_).first(num_touched_)) consider(to_index(topic));
  return std::log(2) + std::max(cutoff + log_topics_, log_size_sum_ - length_ * least_slope_);
}

TopicId MixtureSampler::draw(std::size_t own, RandomStream& random) {
  const double far_bound = list_near_topics(own);
  const double near = near_.close();
  const auto falls_near = [&](double far) { return random.uniform() * (1 + std::exp(far - near)) < 1; };
  if (falls_near(far_bound)) return near_.pick(random.uniform());

  std::ranges::sort(near_topics_);
  far_.clear();
  for (std::size_t topic = 0; topic < gains_.size(); ++topic) {
    if (sizes_[topic] > 0 && !std::ranges::binary_search(near_topics_, topic))
      far_.add(topic, log_weight(topic));
  }
  const double far = far_.close();
  // After a rejection all weights are known, so the next try needs no bound.
  const bool is_far = random.uniform() < std::exp(far - far_bound) || !falls_near(far);
  return (is_far ? far_ : near_).pick(random.uniform());
}

void MixtureSampler::sample(const MixtureInput& input, std::uint64_t seed, const Documents& documents,
                            std::span<TopicId> topics) {
  const std::size_t num_topics = input.sizes.size();
  rows_.load(input);
  masses_.assign(input.masses.begin(), input.masses.end());
  sizes_.assign(input.sizes.begin(), input.sizes.end());
  for (const TopicId topic : input.closed_topics) sizes_[to_index(topic)] = -input.priors.size;
  log_sizes_.resize(num_topics);
  slopes_.resize(num_topics);
  gains_.resize(num_topics);
  log_topics_ = std::log(static_cast<double>(num_topics));
  touched_.resize(num_topics + 1);
  least_slope_ = std::numeric_limits<float>::max();
  for (std::size_t topic = 0; topic < num_topics; ++topic) change_topic(topic, input.priors.size, 0);
  log_size_sum_ = std::log(std::accumulate(sizes_.begin(), sizes_.end(), 0.0));

  RandomStream random(seed);
  documents.for_each([&](std::size_t index, const std::vector<Term>& terms) {
    if (terms.empty()) return;
    const TopicId own = topics[index];
    length_ = 0;
    for (const Term& term : terms) {
      rows_.prefetch(term.word, to_index(own));
      length_ += input.weights[to_index(term.word)];
    }
    add_gains(terms, to_index(own));
    const TopicId drawn = topics[index] = draw(to_index(own), random);
    if (drawn == own) return;
    for (const Term& term : terms) {
      rows_.add(term.word, own, -1);
      rows_.add(term.word, drawn, 1);
    }
    change_topic(to_index(own), -1, -length_);
    change_topic(to_index(drawn), 1, length_);
  });
}

}  // namespace adlda
