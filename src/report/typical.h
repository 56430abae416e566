#pragma once

#include <string>
#include <vector>

#include "corpus/terms.h"

namespace adlda {

struct TypicalDocument {
  double share;
  std::string id;
  std::string text;
  std::vector<Term> terms;  // Collected.
};

/// The few documents with the largest share of a topic, of which none is a near-copy of another.
class TypicalDocuments {
 public:
  void offer(TypicalDocument document);
  /// The most typical first.
  const std::vector<TypicalDocument>& best() const { return best_; }

 private:
  std::vector<TypicalDocument> best_;
};

}  // namespace adlda
