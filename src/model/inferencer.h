#pragma once

#include <span>

#include "corpus/terms.h"
#include "model/priors.h"

namespace adlda {

/// Finds a new document's topics under a fixed model. Many threads may use one at once.
class Inferencer {
 public:
  virtual ~Inferencer() = default;

  /// Sets `topic_counts` to the expected number of tokens in each topic. `terms` must be non-empty, passed
  /// through `collect` and weighted. The result depends only on them, the model and the seed.
  virtual void infer(std::span<const Term> terms, std::span<double> topic_counts) const = 0;
  /// Turns those counts into the document's shares.
  virtual void to_shares(std::span<double> topic_counts, const Priors& priors) const {
    counts_to_shares(topic_counts, priors);
  }
};

}  // namespace adlda
