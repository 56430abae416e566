#pragma once

#include "base/thread_pool.h"
#include "recommend/clicks/ranker.h"

namespace adlda {

/// Learns the blend that best predicts held-out clicks from the remaining ones. The latest clicks are held
/// out, or a pseudo-random sample if the log has no times. Returns nothing if there are too few clicks to
/// learn from.
std::optional<Blend> learn_blend(const Candidates& candidates, const Clicks& clicks, ThreadPool& threads);

/// Describes the blend for a message, as in "text 0.30, co_clicks 0.10, ...".
std::string describe(const Blend& blend, bool has_times);

}  // namespace adlda
