#pragma once

#include <optional>

#include "base/simd.h"
#include "corpus/corpus.h"
#include "model/topic_model.h"
#include "update/update.h"

namespace adlda {

/// What a program can give to training beside its options.
struct TrainingExtras {
  std::optional<Curation> seeds{};
  const TopicModel* earlier = nullptr;  // The model to update.
  bool may_repeat_text = false;         // As the epochs of scikit-learn's `partial_fit` do.
};

/// What all ranks have together.
struct Resources {
  std::size_t threads;
  Simd simd;
};

/// Enough of a corpus to tell that another one differs, and how.
struct CorpusSummary {
  static CorpusSummary of(const Corpus& corpus);

  std::string treatment;  // The options that made its documents.
  std::uint64_t documents = 0;
  std::uint64_t tokens = 0;
  std::uint64_t words = 0;
  std::uint64_t fingerprint = 0;
};

/// How a run learns its categories, once its sweeps are done.
struct TaggingRules {
  static TaggingRules of(const Options& options) {
    return {options[opt::label_column], options[opt::exhaustive], options[opt::none_label]};
  }

  std::string label_column;
  bool is_exhaustive = false;
  std::string none_label{};
  bool reads_late_marks = true;  // See `Input`.
};

/// What decides the model, apart from the corpus: the options with nothing left open. A checkpoint stores
/// them.
struct RunSettings {
  Algorithm algorithm = Algorithm::gibbs;
  std::size_t topics = 0;  // Without those that an update adds. 0 until the corpus gives it.
  std::uint64_t sweeps = 0;
  double alpha = 0;  // 0 if it was not given.
  double beta = 0;
  std::uint64_t seed = Options()[opt::seed];
  std::size_t shards = 1;
  Simd simd = Simd::portable;
  std::uint64_t earlier_fingerprint = 0;  // 0 unless it is an update.
  double keep = Options()[opt::keep];
  std::size_t minibatch = Options()[opt::minibatch];
  double kappa = Options()[opt::kappa];
  double tau0 = Options()[opt::tau0];
  std::optional<UpdateRules> update{};    // Stored in a section,
  Curation seeds{};                       // as these are,
  std::optional<TaggingRules> tagging{};  // and this. A run without it has no labels or seeds.
  /// Not stored. If they were not, `sweeps` may be only a limit.
  bool sweeps_were_given = false;
};

/// Completes the options of a new run, or of one that resumes from `stored`, with which they must agree.
/// `stored` may be null.
RunSettings resolve_settings(const Options& options, const TrainingExtras& extras, const RunSettings* stored,
                             Resources resources, Messages& messages);

/// K where nothing else gives it. It suits a reader: most topics are then clear, and few repeat another.
std::size_t topics_for(double tokens);

/// Refuses a corpus that is not the one of the checkpoint.
void check_same_corpus(const CorpusSummary& stored, const CorpusSummary& read);

}  // namespace adlda
