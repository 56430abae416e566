#pragma once

#include <optional>

#include "adlda/defaults.h"
#include "base/simd.h"
#include "gibbs/gibbs_inferencer.h"

namespace adlda {

struct InferenceSettings {
  std::optional<InferenceMethod> method{};  // By default, the one that suits the model.
  bool prefers_gibbs = false;               // Whether that default is Gibbs sampling where it would be CVB0.
  InferenceSchedule schedule{};             // This and the seed are for Gibbs sampling.
  std::uint64_t seed = default_seed;
  std::optional<Simd> simd{};  // By default, the best that this processor has.
};

/// A schedule of Gibbs sampling that averages so many sweeps, over all its chains.
InferenceSchedule schedule_of(std::size_t averaged_sweeps);

/// So many sweeps are enough where only the larger shares matter.
constexpr std::uint64_t quick_inference_sweeps = 6;

InferenceMethod method_for(const TopicModel& model, const InferenceSettings& settings);

/// `model` must outlive the result.
std::unique_ptr<Inferencer> make_inferencer(const TopicModel& model, const InferenceSettings& settings);

}  // namespace adlda
