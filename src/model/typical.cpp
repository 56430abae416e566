#include "model/typical.h"

#include <algorithm>

#include "corpus/word_overlap.h"

namespace adlda {

void TypicalDocuments::offer(TypicalDocument document) {
  if (best_.size() == limit_ && document.share <= best_.back().share) return;
  const auto is_alike = [&](const TypicalDocument& other) { return is_repost(document.terms, other.terms); };
  const auto first_alike = std::ranges::find_if(best_, is_alike);
  if (first_alike != best_.end() && first_alike->share >= document.share) return;
  std::erase_if(best_, is_alike);
  const auto place = std::ranges::upper_bound(best_, document.share, std::greater{}, &TypicalDocument::share);
  best_.insert(place, std::move(document));
  if (best_.size() > limit_) best_.pop_back();
}

}  // namespace adlda
