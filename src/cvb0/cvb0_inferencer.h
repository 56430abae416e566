#pragma once

#include <memory>

#include "base/simd.h"
#include "model/inferencer.h"
#include "model/topic_model.h"

namespace adlda {

/// How many passes a document of so many tokens gets. One pass gives the exact posterior of two tokens. Many
/// passes end at a single mode, which suits a long document but makes a short one too sure of its topics.
std::size_t cvb0_passes(double tokens);

/// Zero-order collapsed variational Bayes with the topics held fixed, on the few topics that a document's
/// words vote for. It uses no random numbers, and `simd` changes only its speed. docs/sampler.md describes
/// it.
std::unique_ptr<Inferencer> make_cvb0_inferencer(const TopicModel& model, Simd simd);

}  // namespace adlda
