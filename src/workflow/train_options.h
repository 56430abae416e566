#pragma once

#include <filesystem>
#include <optional>

#include "base/simd.h"
#include "corpus/read_options.h"
#include "gibbs/merge.h"
#include "model/topic_model.h"

namespace adlda {

/// What decides the model, apart from the corpus. Whatever is left out comes from the checkpoint, the model
/// of --from, or a default.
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
  std::optional<std::size_t> minibatch;
  std::optional<double> kappa;
  std::optional<double> tau0;
};

struct TrainOptions {
  ReadOptions read;
  TextOptions text;
  ModelOptions model;
  MergeMethod merge = MergeMethod::automatic;
  std::string out;
  std::string test_file;
  std::string earlier_model;
  std::string document_topics_file;
  std::uint64_t eval_every = 10;
  std::optional<std::uint64_t> checkpoint_every;
  bool resume = false;
  bool take_over = false;
};

}  // namespace adlda
