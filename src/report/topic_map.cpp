// A neighbour embedding in the manner of LargeVis (Tang et al., 2016) and UMAP (McInnes et al., 2018): each
// topic is attracted to its nearest few and repelled from random others. An epoch is linear in K, and unlike
// a projection it does not pile a thousand topics in the middle.
#include "report/topic_map.h"

#include <cmath>
#include <unordered_map>

namespace adlda {
namespace {

struct Link {
  std::size_t from;
  std::size_t to;
  double strength;  // 1 for a topic's nearest.
};

/// By the Bhattacharyya coefficient over the top words. Unlike in TopicVectors, their shares are not scaled
/// up to a sum of 1, so two vague topics count as less alike than two sharp ones.
std::vector<Link> nearest_topics(const TopicModel& model, const TopWords& top) {
  constexpr std::size_t num_neighbours = 5;
  const auto root = [&](WordId word, std::size_t topic) {
    return std::sqrt(model.counts.at(word, topic_at(topic)) / model.topic_mass(topic_at(topic)));
  };
  std::unordered_map<WordId, std::vector<std::pair<std::size_t, double>>> topics_of;
  for (std::size_t topic = 0; topic < top.size(); ++topic) {
    for (const WordId word : top[topic]) {
      if (const double weight = root(word, topic); weight > 0) topics_of[word].emplace_back(topic, weight);
    }
  }
  std::vector<Link> links;
  std::vector<Link> all(top.size());
  for (std::size_t topic = 0; topic < top.size(); ++topic) {
    for (std::size_t other = 0; other < top.size(); ++other) all[other] = {topic, other, 0};
    for (const WordId word : top[topic]) {
      const double own = root(word, topic);
      for (const auto& [other, weight] : topics_of[word])
        all[other].strength += other == topic ? 0 : own * weight;
    }
    const std::span nearest = std::span(all).first(std::min(num_neighbours, all.size()));
    std::ranges::partial_sort(all, all.begin() + std::ssize(nearest), std::greater{}, &Link::strength);
    for (const Link link : nearest) {
      if (link.strength > 0) links.push_back({link.from, link.to, link.strength / nearest[0].strength});
    }
  }
  return links;
}

void fit_unit_square(std::vector<MapPoint>& points) {
  for (const auto axis : {&MapPoint::x, &MapPoint::y}) {
    const double low = std::ranges::min(points, {}, axis).*axis;
    const double high = std::ranges::max(points, {}, axis).*axis;
    for (MapPoint& point : points) point.*axis = high > low ? (point.*axis - low) / (high - low) : 0.5;
  }
}

}  // namespace

std::vector<MapPoint> map_topics(const TopicModel& model, const TopWords& top) {
  RandomStream random(1);
  std::vector<MapPoint> points(top.size());
  for (MapPoint& point : points) point = {10 * random.uniform() - 5, 10 * random.uniform() - 5};
  const std::vector<Link> links = nearest_topics(model, top);
  constexpr int epochs = 400;
  for (int epoch = 0; epoch < epochs; ++epoch) {
    const double rate = 1 - static_cast<double>(epoch) / epochs;
    // Moves `point` towards `other` by `pull`(the squared distance) of the way.
    const auto nudge = [&](MapPoint& point, MapPoint other, auto pull) {
      const double dx = other.x - point.x;
      const double dy = other.y - point.y;
      const double share = rate * pull(dx * dx + dy * dy);
      point = {point.x + std::clamp(share * dx, -2.0, 2.0), point.y + std::clamp(share * dy, -2.0, 2.0)};
    };
    for (const Link link : links) {
      const auto attract = [&](double squared) {
        return link.strength * link.strength * squared / (0.5 + squared) / (1 + squared);
      };
      nudge(points[link.from], points[link.to], attract);
      nudge(points[link.to], points[link.from], attract);
    }
    for (MapPoint& point : points) {
      for (int push = 0; push < 12; ++push) {
        nudge(point, points[random.below(points.size())],
              [](double squared) { return -2 / (0.01 + squared) / (1 + squared); });
      }
      nudge(point, {0, 0}, [](double) { return 0.004; });  // Keeps topics without neighbours on the page.
    }
  }
  fit_unit_square(points);
  return points;
}

}  // namespace adlda
