#pragma once

#include <string>
#include <tuple>
#include <vector>

#include "corpus/terms.h"

namespace adlda {

struct TypicalDocument {
  double share;
  std::string id;
  std::string text;
  std::vector<Term> terms;  // Sorted by word, each once.
};

inline auto fields_of(TypicalDocument& document) {
  auto& [share, id, text, terms] = document;
  return std::tie(share, id, text, terms);
}

/// The few documents with the largest share of a topic, of which none is a repost of another.
class TypicalDocuments {
 public:
  explicit TypicalDocuments(std::size_t limit) : limit_(limit) {}
  TypicalDocuments() = default;

  void offer(TypicalDocument document);
  /// The most typical first.
  const std::vector<TypicalDocument>& best() const { return best_; }

 private:
  std::size_t limit_ = 4;
  std::vector<TypicalDocument> best_;
};

}  // namespace adlda
