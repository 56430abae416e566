#pragma once

#include "recommend/resolved_query.h"

// The parts of a score that come from other readers' clicks. Each function returns the `limit` allowed
// candidates with the most votes. docs/recommending.md gives the formulas.
namespace adlda {

/// The probabilities of a random walk from the user's items to their readers, and on to those readers' items,
/// which is P3 of Cooper et al. (2014). The last step fades with the click's age, by `half_life` in seconds.
std::vector<ScoredCandidate> co_click_votes(const ResolvedQuery& query, double half_life, std::size_t limit);

/// The votes of the readers whose clicks are most like the user's, which is user-based nearest neighbours.
/// These votes do not fade, so they find lasting tastes where the walk finds what is new.
std::vector<ScoredCandidate> like_reader_votes(const ResolvedQuery& query, std::size_t limit);

}  // namespace adlda
