#pragma once

#include "counts/merge.h"
#include "model/trainer.h"

namespace adlda {

/// All counts are by the corpus's word ids.
struct NewText {
  const Corpus& corpus;
  std::span<const std::uint64_t> own_frequencies;  // By word: its documents, without the earlier model's.
  const ModelCounts& earlier;
  const ModelCounts& anchors;  // The earlier counts, scaled up so that those topics keep their words.
  const TrainerSetup& setup;
};

/// Collective. Samples the text with spare topics beside the earlier ones, and returns initial counts for up
/// to `most` new topics, the strongest first. Spares that hold noise or repeat an old topic give none.
ModelCounts find_new_topics(const NewText& text, std::size_t most, MergeMethod method, Workers workers);

}  // namespace adlda
