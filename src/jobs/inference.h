#pragma once

#include "analysis/analyzer.h"
#include "base/communicator.h"
#include "model/exchange/exchange.h"
#include "records/input.h"

namespace adlda {

/// `defaults`, with whatever options of inference are given.
InferenceSettings inference_settings(const Options& options, InferenceSettings defaults = {});

/// Collective. Writes a row for each record, in order, to `opt::mix_file` or standard output.
void run_inference(const TopicModel& model, const Input& input, Workers workers, Messages& messages);

/// Counts the tokens of analysed texts, to notice when they do not suit the model.
struct TokenTally {
  void add(const TokenTally& more) {
    known += more.known;
    unknown += more.unknown;
  }
  /// Warns if most tokens are unknown, and more than `tolerated` of them.
  void warn_if_mostly_unknown(const TopicModel& model, std::int64_t tolerated, Messages& messages) const;

  double known = 0;
  double unknown = 0;
};

/// For a single rank. The mixes of the documents that have a known word. With no input, one pseudo-document
/// stands for the training corpus, since pyLDAvis uses the mixes only for the topics' sizes.
DocumentMixes mixes_for_pyldavis(const TopicModel& model, const Input& input, Workers workers,
                                 Messages& messages);

}  // namespace adlda
