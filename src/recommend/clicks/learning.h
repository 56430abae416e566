#pragma once

#include "base/thread_pool.h"
#include "recommend/clicks/blend.h"
#include "recommend/clicks/clicks.h"

namespace adlda {

struct LearnedBlend {
  Blend blend;
  std::string summary;  // What to tell the user.
};

/// Learns the blend that best predicts held-out clicks from the remaining ones. If there are too few, it has
/// the default weights. `clicks` must not be empty. It calls `check_stop` often, which may throw.
LearnedBlend learn_blend(const Candidates& candidates, const Clicks& clicks, ThreadPool& threads,
                         const std::function<void()>& check_stop);

}  // namespace adlda
