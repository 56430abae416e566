#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// LDA topic models in one process. Text is UTF-8. Every failure is a std::runtime_error that says what is
/// wrong.
namespace adlda {

/// The fields mean what the flags of `adlda train` do, and give the same model.
struct TrainingOptions {
  std::size_t topics = 0;  ///< With 0, it follows from the corpus's size.
  std::string algorithm = "gibbs";
  std::string tokenizer = "auto";
  std::string weighting = "tf";
  std::optional<std::uint64_t> sweeps{};  ///< If left out, Gibbs stops at convergence.
  std::optional<double> alpha{};          ///< Learned if left out, as beta is.
  std::optional<double> beta{};
  std::uint64_t seed = 1;
  std::optional<std::size_t> threads{};  ///< Default: all cores.
  std::optional<std::size_t> shards{};   ///< Default: one for each thread.

  // The two functions are called on the thread that trains, and what they throw ends the training.
  /// `sweeps` is the upper limit on the sweeps. In the last call it equals `sweep`.
  std::function<void(std::uint64_t sweep, std::uint64_t sweeps)> on_sweep{};
  std::function<void(const std::string& text)> on_warning{};  ///< Default: a line on standard error.
  /// Once another thread or `on_sweep` sets it, training throws an error that starts "stopped on request".
  const std::atomic<bool>* stop = nullptr;

  bool keep_copies = false;
};

struct WordProbability {
  std::string word;
  double probability = 0;
};

struct Topic {
  double share = 0;  ///< The fraction of all training tokens.
  double alpha = 0;
  std::vector<WordProbability> words;  ///< The likeliest first.
};

struct Inference {
  std::size_t known = 0;       ///< The tokens that are in the model's vocabulary.
  std::size_t unknown = 0;     ///< The tokens that are not.
  std::vector<double> shares;  ///< By topic, summing to 1. Empty if no token is known.
};

/// A trained model. It never changes, so copies are cheap and any number of threads may use one at once.
class Model {
 public:
  /// Each string is one document.
  static Model train(const std::vector<std::string>& documents, const TrainingOptions& options);
  /// Reads files and folders as `adlda train` does. Each file's extension gives its format.
  static Model train_files(const std::vector<std::filesystem::path>& corpus, const TrainingOptions& options);
  /// `path` is a model file, or the folder of a run.
  static Model load(const std::filesystem::path& path);

  void save(const std::filesystem::path& path) const;

  std::size_t num_topics() const;
  std::vector<Topic> topics(std::size_t words = 10) const;
  /// What `adlda infer` gives for the same text.
  Inference infer(std::string_view text) const;

 private:
  struct State;
  explicit Model(std::shared_ptr<const State> state);
  std::shared_ptr<const State> state_;
};

}  // namespace adlda
