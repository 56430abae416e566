#pragma once

#include <memory>

#include "base/simd.h"
#include "model/inferencer.h"
#include "model/topic_model.h"

namespace adlda {

/// The E-step, with the model's counts plus beta as lambda. `model` must outlive the result.
std::unique_ptr<Inferencer> make_variational_inferencer(const TopicModel& model, Simd simd);

}  // namespace adlda
