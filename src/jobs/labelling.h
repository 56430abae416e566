#pragma once

#include "categories/training_texts.h"
#include "records/input.h"
#include "train/settings.h"

namespace adlda {

/// The part of a training job that learns categories. It samples the records as they are read for training,
/// and fits a tagger once there are topics.
class Labelling {
 public:
  /// `columns` has the words of a count matrix, if the records come from one.
  Labelling(const Input& input, const RunSettings& settings,
            std::shared_ptr<const std::vector<std::string>> columns);

  /// On rank 0, with each record.
  void offer(const Record& record);

  /// Collective, once all records are read. Refuses labels that cannot be learned, and returns how the run
  /// learns its categories, or nothing if it has nothing to learn them from.
  std::optional<TaggingRules> resolve_rules(const Options& options, const RunSettings& settings,
                                            const TopicModel* earlier, Communicator& ranks,
                                            Messages& messages) const;

  /// On rank 0. It takes little time, since the samples are bounded, so a resumed run simply fits again.
  std::shared_ptr<const Tagger> fit(const TopicModel& model, const RunSettings& settings, Workers workers,
                                    Messages& messages) const;

 private:
  TrainingTexts texts_;
  std::shared_ptr<const std::vector<std::string>> columns_;
  bool expects_labels_;  // Until it does, or sees one, it samples nothing.
};

}  // namespace adlda
