#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

namespace adlda {

/// Counts the documents for each pair of a true and a predicted category.
class ConfusionMatrix {
 public:
  explicit ConfusionMatrix(std::size_t num_categories) : none_(num_categories) {}

  /// Counts `documents` whose true categories are `truths`, of which finding any is right. The index after
  /// the last category stands for "none" (no category). `band` is from `band_of`.
  void add(std::span<const std::size_t> truths, std::size_t found, std::size_t band, std::uint64_t documents);
  /// The index in `bands` of a confidence.
  std::size_t band_of(double confidence) const;

  std::uint64_t size() const { return count(any, any); }
  double accuracy() const;
  /// The accuracy of always answering "none".
  double share_of_none() const { return ratio(support(none_), size()); }
  // These three are over all tags and all documents that have a category.
  double precision() const { return ratio(num_right_tags(), size() - count(any, none_)); }
  double recall() const { return ratio(num_right_tags(), size() - support(none_)); }
  double f1() const { return ratio(2 * num_right_tags(), 2 * size() - count(any, none_) - support(none_)); }
  double precision(std::size_t category) const {
    return ratio(count(category, category), count(any, category));
  }
  double recall(std::size_t category) const { return ratio(count(category, category), support(category)); }
  std::uint64_t support(std::size_t category) const { return count(category, any); }
  /// Returns the mean F1 of the categories that occur among the labels or the predictions, not counting
  /// "none".
  double macro_f1() const;

  struct Confusion {
    std::size_t truth;
    std::size_t found;
    std::uint64_t count;
  };
  /// Returns up to `limit` off-diagonal cells, the largest first.
  std::vector<Confusion> confusions(std::size_t limit) const;

  /// Counts the predicted categories whose confidence is in one range, and how many of them were correct.
  struct Band {
    double least;  // The lower bound of the range.
    std::uint64_t count = 0;
    std::uint64_t right = 0;
  };
  std::vector<Band> bands{{.least = 0.9}, {.least = 0.7}, {.least = 0.5}, {.least = 0}};

 private:
  /// As a row or a column, this index stands for the total over all rows or columns.
  static constexpr std::size_t any = SIZE_MAX;
  static double ratio(std::uint64_t part, std::uint64_t whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
  }
  std::uint64_t count(std::size_t truth, std::size_t found) const;
  std::uint64_t num_right_tags() const;

  std::size_t none_;
  std::map<std::pair<std::size_t, std::size_t>, std::uint64_t> counts_;
};

}  // namespace adlda
