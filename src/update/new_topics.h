#pragma once

#include "counts/merge.h"
#include "model/trainer.h"

namespace adlda {

/// All counts are by the corpus's word ids.
struct NewText {
  const Corpus& corpus;
  std::span<const std::uint64_t> own_frequencies;  // By word: its documents, without the earlier model's.
  const ModelCounts& earlier;
  const ModelCounts& anchors;  // The earlier topics, weighted so that they hold their words.
  const TrainerSetup& setup;
};

/// Collective. Samples the text with spare topics beside the earlier ones, and returns first counts for up to
/// `most` new things that they caught, the plainest first. Spares with noise, or with what an earlier topic
/// covers, give none.
ModelCounts find_new_topics(const NewText& text, std::size_t most, MergeMethod method, Workers workers);

}  // namespace adlda
