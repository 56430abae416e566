#pragma once

#include <memory>

#include "model/inferencer.h"
#include "model/topic_model.h"

namespace adlda {

/// Several short chains explore a document's modes better than one long one.
struct InferenceSchedule {
  std::size_t chains = 3;
  std::size_t burn_in = 4;
  std::size_t samples = 8;  // Sweeps that are averaged, in each chain.
  /// Very short documents get more sweeps, up to this many draws in each chain: they cost little, and need
  /// them.
  std::size_t min_draws = 100;
};

/// Gibbs sampling of a document's assignments with the topics held fixed. `model` must outlive the result.
std::unique_ptr<Inferencer> make_gibbs_inferencer(const TopicModel& model, InferenceSchedule schedule,
                                                  std::uint64_t seed);

}  // namespace adlda
