#pragma once

#include "base/thread_pool.h"
#include "recommend/clicks/ranker.h"

namespace adlda {

/// The blend that best predicts the latest clicks from those before them, or a random part of a log without
/// times. None if there are too few to tell.
std::optional<Blend> learn_blend(const Candidates& candidates, const Clicks& clicks, ThreadPool& threads);

/// "text 0.3, co_clicks 0.1, ..."
std::string describe(const Blend& blend, bool has_times);

}  // namespace adlda
