#pragma once

#include "base/thread_pool.h"
#include "recommend/clicks/ranker.h"

namespace adlda {

/// Learns the blend that best predicts held-out clicks from the remaining ones. The latest clicks are held
/// out, or a pseudo-random sample if the log has no times. Returns nothing if there are too few clicks to
/// learn from. It calls `check_stop` often, which may throw.
std::optional<Blend> learn_blend(const Candidates& candidates, const Clicks& clicks, ThreadPool& threads,
                                 const std::function<void()>& check_stop);

/// Tells the user what `learn_blend` returned.
std::string describe(const std::optional<Blend>& learned, bool has_times);

}  // namespace adlda
