#include "model/typical.h"

namespace adlda {

bool are_alike(const TypicalDocument& a, const TypicalDocument& b) {
  std::vector<Term> shared;
  std::ranges::set_intersection(a.terms, b.terms, std::back_inserter(shared), {}, &Term::word, &Term::word);
  return 10 * shared.size() >= 7 * std::min(a.terms.size(), b.terms.size());
}

void TypicalDocuments::offer(TypicalDocument document) {
  if (best_.size() == limit_ && document.share <= best_.back().share) return;
  const auto is_alike = [&](const TypicalDocument& other) { return are_alike(document, other); };
  const auto first_alike = std::ranges::find_if(best_, is_alike);
  if (first_alike != best_.end() && first_alike->share >= document.share) return;
  std::erase_if(best_, is_alike);
  const auto place = std::ranges::upper_bound(best_, document.share, std::greater{}, &TypicalDocument::share);
  best_.insert(place, std::move(document));
  if (best_.size() > limit_) best_.pop_back();
}

}  // namespace adlda
