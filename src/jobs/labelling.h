#pragma once

#include "categories/tagger_fitting.h"
#include "jobs/label_sample.h"
#include "train/settings.h"

namespace adlda {

/// Labels that a program holds in memory.
struct GivenLabels {
  /// One for each record, in place of its own, as a cell of a table would have it. If empty, there are none.
  std::vector<std::string> cells{};
  LabelType type = LabelType::text;
};

/// The step that learns categories, for rank 0. It samples the records as they are read, and fits a tagger
/// once there are topics.
class Labelling {
 public:
  struct Setup {
    TaggingRules rules;
    const Curation& seeds;      // Those that are given now.
    const GivenLabels& labels;  // They must outlive the Labelling, as must the model.
    const TopicModel* model;    // The one that is labelled or updated, if any.
    bool keeps_labels;          // Whether the labels of its tagger still count.
  };

  explicit Labelling(const Setup& setup);

  /// For `RecordStream::on_record`.
  bool offer(const RecordView& record);

  /// Whether any record had a place for a label.
  bool has_cells() const { return has_cells_; }
  /// Once all records are read. Refuses labels that cannot be learned, unless they are only marks in the text
  /// that nobody asked for. Returns whether there is anything to learn. A run that `is_resumed` has been
  /// accepted before.
  bool resolve(bool is_resumed, Messages& messages);

  std::uint64_t memory_needed(std::size_t num_threads) const {
    return tagger_memory(texts_, brief_, num_threads);
  }

  /// `seeds` are those that were given, as `model` spells them. It takes little time, since the samples are
  /// bounded, so a resumed run simply fits again.
  std::shared_ptr<const Tagger> fit(const TopicModel& model, const Curation& seeds, std::optional<Simd> simd,
                                    Workers workers, Messages& messages);

 private:
  TaggingRules rules_;
  const GivenLabels& labels_;
  bool has_new_seeds_;
  TaggerBrief brief_;
  LabelSample sample_;
  TrainingTexts texts_;
  bool is_asked_;  // Whether the user has asked for categories.
  bool has_cells_ = false;
  std::size_t num_records_ = 0;
  std::size_t bytes_before_marks_ = 0;
};

/// Returns those of `hidden` that `tagger` has, and warns of the others.
Vocabulary still_hidden(const Vocabulary& hidden, const Tagger& tagger, Messages& messages);

/// For a single rank. Returns `model` with categories that are learned from `input`, in place of any that it
/// had. `seeds` is for a program that gives them in memory.
TopicModel label_model(TopicModel model, const Input& input, std::optional<Curation> seeds,
                       const GivenLabels& labels, Workers workers, Messages& messages);

}  // namespace adlda
