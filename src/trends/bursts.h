#pragma once

#include <vector>

#include "trends/timeline.h"

namespace adlda {

/// A period in which a topic has more than its usual share.
struct Burst {
  LocalTime period;
  std::size_t topic;
  /// The log-likelihood ratio of a share of its own against one share for all periods. It grows with the
  /// number of documents, so a few cannot win by chance.
  double score;
  double share;
  double usual_share;  // In the other periods.
};

/// Those that are more than noise, the strongest first.
std::vector<Burst> find_bursts(const Timeline& timeline);

}  // namespace adlda
