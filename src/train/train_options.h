#pragma once

#include <filesystem>
#include <optional>

#include "base/simd.h"
#include "corpus/read_options.h"
#include "counts/merge.h"
#include "model/topic_model.h"

namespace adlda {

constexpr std::uint64_t max_sweeps = 1'000'000'000;
constexpr std::size_t max_shards = 65'536;
constexpr std::size_t max_threads = 1024;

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
  std::optional<std::uint64_t> eval_every;
  std::optional<std::uint64_t> checkpoint_every;
  bool resume = false;
  bool take_over = false;
};

}  // namespace adlda
