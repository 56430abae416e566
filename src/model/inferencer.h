#pragma once

#include <span>

#include "corpus/terms.h"
#include "model/topic_mix.h"

namespace adlda {

/// Finds a new document's topics under a fixed model. Many threads may use one at once.
class Inferencer {
 public:
  virtual ~Inferencer() = default;

  /// `terms` must be non-empty, passed through `collect` and weighted. The result depends only on them, the
  /// model and the seed.
  virtual ExpectedCounts infer(std::span<const Term> terms) const = 0;
};

}  // namespace adlda
