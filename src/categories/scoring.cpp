#include "categories/scoring.h"

#include <algorithm>

namespace adlda {

void ConfusionMatrix::add(std::span<const std::size_t> truths, std::size_t found, std::size_t band,
                          std::uint64_t documents) {
  const std::size_t truth = truths.empty()                          ? none_
                            : std::ranges::count(truths, found) > 0 ? found
                                                                    : truths[0];
  for (const std::size_t row : {truth, any}) {
    for (const std::size_t column : {found, any}) counts_[{row, column}] += documents;
  }
  if (found == none_) return;
  bands[band].count += documents;
  bands[band].right += truth == found ? documents : 0;
}

std::size_t ConfusionMatrix::band_of(double confidence) const {
  return std::ranges::count_if(bands,
                               [&](const Band& band) { return band.least > 0 && confidence < band.least; });
}

std::uint64_t ConfusionMatrix::count(std::size_t truth, std::size_t found) const {
  const auto cell = counts_.find({truth, found});
  return cell == counts_.end() ? 0 : cell->second;
}

std::uint64_t ConfusionMatrix::num_right_tags() const {
  std::uint64_t right = 0;
  for (std::size_t category = 0; category < none_; ++category) right += count(category, category);
  return right;
}

double ConfusionMatrix::accuracy() const { return ratio(num_right_tags() + count(none_, none_), size()); }

double ConfusionMatrix::macro_f1() const {
  double sum = 0;
  double present = 0;
  for (std::size_t category = 0; category < none_; ++category) {
    const std::uint64_t either = support(category) + count(any, category);
    sum += ratio(2 * count(category, category), either);
    present += either > 0 ? 1 : 0;
  }
  return sum / std::max(present, 1.0);
}

std::vector<ConfusionMatrix::Confusion> ConfusionMatrix::confusions(std::size_t limit) const {
  std::vector<Confusion> wrong;
  for (const auto& [cell, documents] : counts_) {
    if (cell.first != cell.second && cell.first != any && cell.second != any)
      wrong.push_back({.truth = cell.first, .found = cell.second, .count = documents});
  }
  std::ranges::stable_sort(wrong, std::greater{}, &Confusion::count);
  wrong.resize(std::min(wrong.size(), limit));
  return wrong;
}

}  // namespace adlda
