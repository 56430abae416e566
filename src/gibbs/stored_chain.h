#pragma once

#include "gibbs/chain.h"

// A chain's assignments by document, as Trainer::save and Trainer::restore want them. Both are collective.
namespace adlda {

/// Which documents of the corpus a chain has.
struct DocumentSample {
  std::uint64_t seed = 0;
  std::uint64_t one_in = 1;

  bool takes(std::uint64_t document) const;
};

void save_chain(Chain& chain, const Corpus& corpus, DocumentSample sample, Workers workers,
                const std::function<void(const Bytes&)>& write);
void restore_chain(Chain& chain, const Corpus& corpus, DocumentSample sample, Workers workers,
                   const std::function<Bytes()>& read);

}  // namespace adlda
