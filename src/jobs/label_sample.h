#pragma once

#include <unordered_map>

#include "base/bottom_k.h"
#include "categories/training_texts.h"
#include "corpus/record_stream.h"
#include "records/label_column.h"

namespace adlda {

/// Samples a corpus for a tagger while it is read. What a cell of labels means may be known only at the end,
/// so each distinct cell has a sample of its own until then.
class LabelSample {
 public:
  /// `known` and `none_label` are as for a LabelColumn. With seeds, the unlabelled sample is larger than a
  /// tagger uses, so that it can be searched for enough posts with the seeds of a rare category.
  LabelSample(std::vector<std::string> known, std::string_view none_label, bool has_seeds);

  /// `cell` is in the form of `Record::label`.
  void offer(const RecordView& record, std::string_view cell);

  /// Throws InputError if there are too many categories, if one is spelled in two ways, or if a new one has
  /// only a single document. Warns of a new one with fewer than `few_labels`.
  TrainingTexts resolve(Messages& messages) &&;

 private:
  using Sample = BottomK<std::uint64_t, SampledText>;

  std::vector<std::string> known_;
  LabelColumn column_;
  std::size_t max_unlabelled_;
  std::vector<Sample> samples_;  // By cell.
  /// By the hash of a sampled text, the last cell that has labelled it.
  std::unordered_map<std::uint64_t, std::size_t> newest_cells_;
  std::uint64_t num_relabelled_ = 0;
  std::uint64_t num_rows_ = 0;
};

}  // namespace adlda
