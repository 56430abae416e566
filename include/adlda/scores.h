#pragma once

#include <cstddef>
#include <optional>
#include <vector>

namespace adlda {

/// Means and medians over the pairs of a topic's top words. docs/measures.md has the formulas.
struct Coherence {
  double pmi = 0;
  double pmi_median = 0;
  double npmi = 0;
  double npmi_median = 0;
  double umass = 0;
};

/// What `adlda eval` finds.
struct Scores {
  std::vector<Coherence> topics;
  Coherence mean;  ///< It leaves out hidden and merged topics, as the diversity does.
  double diversity = 0;
  std::optional<double> perplexity;                  ///< None if no document has two known tokens.
  std::vector<std::vector<std::size_t>> duplicates;  ///< Groups of topics that could be merged.
  std::vector<std::size_t> filler;                   ///< Topics that could be hidden.
};

}  // namespace adlda
