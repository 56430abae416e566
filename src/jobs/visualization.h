#pragma once

#include "base/communicator.h"
#include "model/exchange/arrays.h"
#include "records/input.h"

namespace adlda {

/// For a single rank. The mixes of the documents that have a known word. With no input, one pseudo-document
/// stands for the training corpus, since pyLDAvis uses the mixes only for the topics' sizes.
DocumentMixes mixes_for_pyldavis(const TopicModel& model, const Input& input, Workers workers,
                                 Messages& messages);

}  // namespace adlda
