#pragma once

#include "run/cluster.h"
#include "train/session.h"
#include "trends/change.h"

namespace adlda {

constexpr std::uint64_t default_eval_every = 10;

struct TrainOptions {
  ReadOptions read;
  TextOptions text;
  ModelOptions model;
  MergeMethod merge = MergeMethod::automatic;
  std::string out;
  std::string test_file;
  std::string earlier_model;
  std::string seeds_file;
  std::string document_topics_file;
  std::optional<std::uint64_t> eval_every;
  std::optional<std::uint64_t> checkpoint_every;
  bool resume = false;
  bool take_over = false;
  bool skip_memory_check = false;
};

/// Each topic's top words, and their scores.
struct TrainingResult {
  WordLists topics;
  std::vector<Coherence> scores;
  std::vector<TopicChange> changes;  // Of an update, on rank 0.
  Curation curation;
  std::uint64_t sweeps = 0;
  Ending ending = Ending::all_sweeps;
};

/// Collective. With the seeds of their file.
ModelOptions model_options_of(const TrainOptions& options, Communicator& ranks);
/// With what the seeds and an earlier model ask of the tokenizer.
TextOptions text_options_of(const TrainOptions& options, const RunSettings& settings,
                            const TopicModel* earlier);
void describe_words_and_copies(const Corpus& corpus, Messages& messages);

/// Collective. A session in a run's folder: resumes, trains, checkpoints and writes the model. Throws
/// StoppedOnRequest, having saved all sweeps that are done.
TrainingResult run_training(const TrainOptions& options, const Cluster& cluster, Workers workers,
                            TrainingObserver& progress, Messages& messages);

}  // namespace adlda
