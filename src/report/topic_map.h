#pragma once

#include <vector>

#include "model/top_words.h"

namespace adlda {

struct MapPoint {
  double x;
  double y;
};

/// A place in the unit square for each topic, near those that it shares the most of its `top` words with.
std::vector<MapPoint> map_topics(const TopicModel& model, const TopWords& top);

}  // namespace adlda
