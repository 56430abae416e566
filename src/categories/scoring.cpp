#include "categories/scoring.h"

#include <algorithm>

#include "base/unicode.h"

namespace adlda {

JudgedTag judge_tag(const Tag& tag, std::span<const std::string> labels,
                    std::span<const Category> categories) {
  const std::size_t none = categories.size();
  JudgedTag judged{.truth = none, .found = tag.category.value_or(none), .confidence = tag.confidence};
  for (const std::string& label : labels) {
    const auto named =
        std::ranges::find(categories, fold(label), [](const Category& each) { return fold(each.name); });
    if (named == categories.end()) continue;
    judged.truth = static_cast<std::size_t>(named - categories.begin());
    if (judged.truth == judged.found) break;
  }
  return judged;
}

void ConfusionMatrix::add(const JudgedTag& judged) {
  const auto [truth, found, confidence] = judged;
  for (const std::size_t row : {truth, any}) {
    for (const std::size_t column : {found, any}) ++counts_[{row, column}];
  }
  if (found == none_) return;
  Band& band =
      *std::ranges::find_if(bands, [&](const Band& each) { return judged.confidence >= each.least; });
  ++band.count;
  band.right += truth == found ? 1 : 0;
}

std::uint64_t ConfusionMatrix::count(std::size_t truth, std::size_t found) const {
  const auto cell = counts_.find({truth, found});
  return cell == counts_.end() ? 0 : cell->second;
}

double ConfusionMatrix::accuracy() const {
  std::uint64_t right = 0;
  for (std::size_t category = 0; category <= none_; ++category) right += count(category, category);
  return ratio(right, size());
}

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
