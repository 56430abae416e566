#include "corpus/word_overlap.h"

#include <algorithm>

namespace adlda {
namespace {

std::size_t count_shared_words(std::span<const Term> a, std::span<const Term> b) {
  std::size_t shared = 0;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    if (a[i].word == b[j].word) ++shared;
    if (a[i].word <= b[j].word) {
      ++i;
    } else {
      ++j;
    }
  }
  return shared;
}

}  // namespace

bool is_repost(std::span<const Term> a, std::span<const Term> b) {
  return 10 * count_shared_words(a, b) >= 7 * std::min(a.size(), b.size());
}

bool is_near_copy(std::span<const Term> a, std::span<const Term> b) {
  constexpr std::size_t several = 5;
  const std::size_t shared = count_shared_words(a, b);
  const std::size_t all = a.size() + b.size() - shared;
  return shared > 0 && (shared == all || (shared >= several && 2 * shared >= all));
}

}  // namespace adlda
