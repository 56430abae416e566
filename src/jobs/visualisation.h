#pragma once

#include "base/communicator.h"
#include "model/exchange/arrays.h"
#include "records/input.h"

namespace adlda {

/// The mixes of the documents that have a known word. Without any path, one document stands for the training
/// corpus: pyLDAvis takes only the topics' sizes from them. For one rank.
DocumentMixes mixes_for_pyldavis(const TopicModel& model, const Input& input, Workers workers,
                                 Messages& messages);

}  // namespace adlda
