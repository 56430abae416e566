#pragma once

#include "adlda/options.h"
#include "analysis/analyzer.h"
#include "base/thread_pool.h"
#include "categories/training_texts.h"

namespace adlda {

/// What a tagger is told beside its texts.
struct TaggerBrief {
  std::vector<SeededCategory> seeds{};  // As the model spells them.
  bool is_exhaustive = false;
  std::string none_label{};
  LabelType label_type = LabelType::text;
  const Tagger* earlier = nullptr;  // If given, its labels count too, except on posts that have new ones.
};

/// Fits a tagger for the analyzer's model. Returns null if `stop` is set meanwhile.
std::shared_ptr<const Tagger> fit_tagger(const TrainingTexts& texts, const TaggerBrief& brief,
                                         const Analyzer& analyzer, ThreadPool& threads,
                                         const std::atomic<bool>* stop, Messages& messages);

/// About the most memory that `fit_tagger` takes, without that of the analyzer.
std::uint64_t tagger_memory(const TrainingTexts& texts, const TaggerBrief& brief, std::size_t num_threads);

}  // namespace adlda
