#pragma once

#include <vector>

#include "trends/timeline.h"

namespace adlda {

/// A period in which a topic has more than its usual share.
struct Burst {
  LocalTime period;
  std::size_t topic;
  /// The binomial log-likelihood ratio (Dunning, 1993) of a separate rate for this period against one for
  /// all, of the documents whose largest topic this is. It grows with their number, so a handful cannot score
  /// high by chance.
  double score;
  double share;
  double usual_share;  // In the other periods.
};

/// The significant bursts, the strongest first.
std::vector<Burst> find_bursts(const Timeline& timeline);

}  // namespace adlda
