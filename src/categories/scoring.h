#pragma once

#include <map>

#include "tagger/tagger.h"

namespace adlda {

/// A tag beside the truth. Categories are by number, and the number after the last stands for none.
struct JudgedTag {
  std::size_t truth;
  std::size_t found;
  double confidence;
};

/// Of several labels, any is right. A label that names no category counts as none.
JudgedTag judge_tag(const Tag& tag, std::span<const std::string> labels,
                    std::span<const Category> categories);

/// How often each category was taken for each other.
class ConfusionMatrix {
 public:
  explicit ConfusionMatrix(std::size_t num_categories) : none_(num_categories) {}

  void add(const JudgedTag& judged);

  std::uint64_t size() const { return count(any, any); }
  double accuracy() const;
  double precision(std::size_t category) const {
    return ratio(count(category, category), count(any, category));
  }
  double recall(std::size_t category) const { return ratio(count(category, category), support(category)); }
  std::uint64_t support(std::size_t category) const { return count(category, any); }
  /// Over the categories that are among the labels or the tags. None is not one.
  double macro_f1() const;

  struct Confusion {
    std::size_t truth;
    std::size_t found;
    std::uint64_t count;
  };
  /// The commonest first.
  std::vector<Confusion> confusions(std::size_t limit) const;

  struct Band {
    double least;  // Of the confidence.
    std::uint64_t count = 0;
    std::uint64_t right = 0;
  };
  std::vector<Band> bands{{0.9}, {0.7}, {0.5}, {0}};

 private:
  static constexpr std::size_t any = SIZE_MAX;
  static double ratio(std::uint64_t part, std::uint64_t whole) {
    return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
  }
  std::uint64_t count(std::size_t truth, std::size_t found) const;

  std::size_t none_;
  std::map<std::pair<std::size_t, std::size_t>, std::uint64_t> counts_;
};

}  // namespace adlda
