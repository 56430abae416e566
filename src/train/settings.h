#pragma once

#include <optional>

#include "base/simd.h"
#include "corpus/corpus.h"
#include "model/topic_model.h"

namespace adlda {

constexpr std::uint64_t max_sweeps = 1'000'000'000;
constexpr std::size_t max_shards = 65'536;
constexpr std::size_t max_threads = 1024;

/// What decides the model, apart from the corpus. Whatever is left out comes from the checkpoint, the earlier
/// model, or a default.
struct ModelOptions {
  std::optional<Algorithm> algorithm;
  std::optional<std::size_t> topics;
  std::optional<std::uint64_t> sweeps;
  std::optional<double> alpha;
  std::optional<double> beta;
  std::optional<std::uint64_t> seed;
  std::optional<std::size_t> shards;
  std::optional<Simd> simd;
  std::optional<double> keep;
  std::optional<std::size_t> new_topics;
  std::optional<std::size_t> minibatch;
  std::optional<double> kappa;
  std::optional<double> tau0;
  std::optional<Curation> seeds;
  bool may_repeat_text = false;  // As the epochs of scikit-learn's `partial_fit` do.
};

/// What all ranks have together.
struct Resources {
  std::size_t threads;
  Simd simd;
};

/// Enough of a corpus to tell that another one differs, and how.
struct CorpusSummary {
  static CorpusSummary of(const Corpus& corpus);

  std::string treatment;  // The flags that made its documents.
  std::uint64_t documents = 0;
  std::uint64_t tokens = 0;
  std::uint64_t words = 0;
  std::uint64_t fingerprint = 0;
};

struct UpdateSettings {
  bool adapts_keep = false;    // To the size of the new text.
  std::size_t new_topics = 0;  // At most.
};

/// ModelOptions with nothing left open. A checkpoint stores them.
struct RunSettings {
  Algorithm algorithm = Algorithm::gibbs;
  std::size_t topics = 0;  // Without those that an update adds.
  std::uint64_t sweeps = 0;
  double alpha = 0;  // 0 if it was not given.
  double beta = 0;
  std::uint64_t seed = 1;
  std::size_t shards = 1;
  Simd simd = Simd::portable;
  std::uint64_t earlier_fingerprint = 0;  // 0 without --from.
  double keep = 0.5;
  std::size_t minibatch = 4096;
  double kappa = 0.5;
  double tau0 = 1;
  /// Stored in a section. An update that the first release began has none, and ends as it would have there.
  std::optional<UpdateSettings> update{};
  Curation seeds{};  // In a section too.
  /// Not stored. If they were not, `sweeps` may be only a limit.
  bool sweeps_were_given = false;
  bool may_repeat_text = false;  // Not stored either.
};

/// Completes the options of a new run, or of one that resumes from `stored`, with which they must agree.
/// `stored` and `earlier` may be null.
RunSettings resolve_settings(const ModelOptions& options, const RunSettings* stored,
                             const TopicModel* earlier, Resources resources, Messages& messages);

/// Refuses a corpus that is not the one of the checkpoint.
void check_same_corpus(const CorpusSummary& stored, const CorpusSummary& read);

}  // namespace adlda
