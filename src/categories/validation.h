#pragma once

#include "tagger/tagger.h"

namespace adlda {

/// The scores of examples that the classifiers were not fitted to.
struct HeldOutScores {
  std::vector<ClassScores> labelled;
  std::vector<ClassScores> sample;  // Of the unlabelled examples.
};

/// Sets the tagger's calibration and ceiling, and each category's precision, recall and share. `earlier` is
/// as for `fit_classifiers`.
void calibrate_and_validate(Tagger& tagger, const HeldOutScores& held, const TrainingSet& training,
                            const Tagger* earlier);

/// Whether the scores show that nearly every post has a category, although the user has not said so.
bool shows_few_in_none(const Calibration& calibration, const HeldOutScores& held);

}  // namespace adlda
