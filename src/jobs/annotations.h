#pragma once

#include "run/run_folder.h"
#include "train/session.h"

namespace adlda {

/// What a run's model has beside what training gives it: the user's names, seeds and edits, and categories.
struct Annotations {
  /// Those that an update inherits.
  static Annotations of(const TopicModel& earlier) {
    return {earlier.curation, earlier.hidden_categories, earlier.tagger};
  }

  TopicModel added_to(TopicModel trained) const;

  Curation curation{};
  Vocabulary hidden_categories{};
  std::shared_ptr<const Tagger> tagger{};  // One that the run has fitted is only on rank 0.
  bool is_edited = false;                  // Whether they hold edits that training did not start from.
};

/// Collective. A run that is resumed replaces the model in its folder, which the user may have edited since.
/// Returns `own` with those edits, if there are any. Refuses to go on if the model is another run's.
std::optional<Annotations> with_edits_in_folder(const Annotations& own, const RunFolder* folder_on_root,
                                                const TrainingSession& session, Communicator& ranks);

}  // namespace adlda
