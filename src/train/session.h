#pragma once

#include <initializer_list>
#include <memory>

#include "train/algorithms.h"
#include "train/convergence.h"
#include "train/observer.h"
#include "train/seeds.h"
#include "update/update.h"

namespace adlda {

constexpr std::string_view new_topics_section = "new-topics";
constexpr std::string_view initialization_section = "start";
constexpr std::string_view convergence_section = "settling";
/// The same test where it ends a first phase, which it does even if the sweeps were given.
constexpr std::string_view phase_convergence_section = "phase-convergence";

/// Why a run is done.
enum class Ending { all_sweeps, converged, unconverged };

/// What a checkpoint need not hold.
struct SessionOptions {
  std::string corpus_name = "the corpus";  // For messages.
  MergeMethod merge = MergeMethod::automatic;
  std::optional<std::uint64_t> eval_every{};  // If empty, no sweep is evaluated.
  std::optional<ScoringText> scoring_text{};  // The text that the topics are then scored on.
  bool keep_documents = false;                // Even once the trainer has its own copy.
  TopicConstraints constraints{};
};

/// The one training loop, from a corpus to a model. It knows no folder, flag or terminal. The constructor,
/// `restore`, `run`, `top_words` and `score` are collective.
class TrainingSession {
 public:
  /// `corpus` has passed `check_trainable`. The earlier model of `extras` is not needed afterwards.
  TrainingSession(Corpus corpus, const RunSettings& settings, const TrainingExtras& extras,
                  SessionOptions options, Workers workers, Messages& messages);
  TrainingSession(const TrainingSession&) = delete;
  TrainingSession& operator=(const TrainingSession&) = delete;

  /// About the most that this rank will need beyond what it has now. Nothing is taken before `restore` or
  /// `run`.
  std::uint64_t memory_needed() const;

  /// Goes on from what `save` wrote after that sweep, or during initialization if it is 0. `read` is called
  /// on rank 0.
  void restore(std::uint64_t sweeps_done, const Priors& priors, const Sections& sections,
               const std::function<Bytes()>& read);
  /// Collective. The trainer's state, or its initializer's. `write` is called on rank 0.
  void save(const std::function<void(const Bytes&)>& write);
  /// What a checkpoint needs beside the settings and the trainer's state.
  Sections sections() const;
  /// Makes the sweeps that are left. A request to stop throws StoppedOnRequest, once the observers have seen
  /// the sweep, or the step of initialization, that is under way.
  void run(std::initializer_list<TrainingObserver*> observers);

  const RunSettings& settings() const { return settings_; }
  const Corpus& corpus() const { return corpus_; }
  std::uint64_t sweeps_done() const { return sweeps_done_; }
  /// Whether the run ends when its likelihood converges, if that is before the settings' sweeps.
  bool stops_at_convergence() const { return stops_at_convergence_; }
  Ending ending() const;
  std::uint64_t expected_sweeps() const;
  Trainer& trainer() { return *trainer_; }

  // For a session that evaluates.
  const ScoringText& scoring_text() const { return *options_.scoring_text; }
  std::vector<Coherence> score(const WordLists& topics) const { return score_topics(topics, scoring_text()); }

  /// The counts as they stand, by the corpus's word ids.
  void for_each_row(const RowVisitor& visit) const;
  /// The model as it was trained, without any names, edits or categories.
  TopicModel model() const;
  /// The same without its counts. Unless the run is an update, `for_each_row` gives them.
  TopicModel model_head() const;
  /// That of the model, even if it is no update.
  Lineage lineage() const;
  WordLists top_words() const;

 private:
  void make_trainer();
  void start_from(const TopicModel& earlier, bool may_repeat_text);
  SweepReport initialize(std::initializer_list<TrainingObserver*> observers);
  /// `report` has what initialization took, if this is the first sweep.
  SweepReport sweep(SweepReport report);
  bool has_converged() const { return convergence_ && convergence_->has_converged(); }
  void finish();
  bool is_testing_convergence() const;
  bool is_done() const {
    return sweeps_done_ >= settings_.sweeps || (has_converged() && sweeps_done_ >= expected_sweeps());
  }

  RunSettings settings_;
  const Family& family_;
  SessionOptions options_;
  Workers workers_;
  Messages& messages_;
  Corpus corpus_;
  TrainerSetup setup_;
  std::optional<Update> update_;
  ModelCounts seeded_prior_;
  std::unique_ptr<Trainer> trainer_;
  std::optional<ConvergenceTest> convergence_;
  bool stops_at_convergence_ = false;
  std::uint64_t sweeps_done_ = 0;
};

}  // namespace adlda
