#pragma once

#include <vector>

#include "trends/timeline.h"

namespace adlda {

/// A period in which a topic has more than its usual share.
struct Burst {
  LocalTime period;
  std::size_t topic;
  /// The binomial log-likelihood ratio (Dunning, 1993) for the number of documents whose largest topic is
  /// this one. It compares a separate rate for this period with a single rate for all periods. It grows with
  /// the number of documents, so a handful of them cannot score high by chance.
  double score;
  double share;
  double usual_share;  // The topic's mean share in the other periods.
};

/// Returns the significant bursts, the strongest first.
std::vector<Burst> find_bursts(const Timeline& timeline);

}  // namespace adlda
