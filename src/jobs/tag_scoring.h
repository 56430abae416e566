#pragma once

#include "analysis/analyzer.h"
#include "base/communicator.h"
#include "categories/scoring.h"
#include "corpus/record_view.h"
#include "records/input.h"
#include "records/label_column.h"

namespace adlda {

/// Compares a model's tags with the labels of records, on rank 0.
class TagScoring {
 public:
  /// Throws InputError for a model without categories.
  TagScoring(const TopicModel& model, const Options& options);

  const Analyzer& analyzer() const { return analyzer_; }
  /// `cell` is the record's label, and not empty.
  void add(std::string_view cell, std::optional<std::size_t> category, double confidence);
  void tag_and_add(const RecordView& record);
  bool has_cells() const { return !counts_.empty(); }

  /// Rows without a label are left out. A label that is no category counts as none, with a warning. Throws
  /// InputError if every label is such, or if there is one although a label for none is given.
  ConfusionMatrix finish(Messages& messages) const;

 private:
  Analyzer analyzer_;
  const Tagger& tagger_;
  bool has_given_none_label_;
  LabelColumn column_;
  ConfusionMatrix empty_;
  /// The documents by their cell, their tag and its band of confidence.
  std::map<std::array<std::size_t, 3>, std::uint64_t> counts_;
};

/// Collective. Scores the tags of the labelled records, on rank 0.
ConfusionMatrix evaluate_tags(const TopicModel& model, const Input& input, Workers workers,
                              Messages& messages);

}  // namespace adlda
