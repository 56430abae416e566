#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "adlda/defaults.h"

namespace adlda {

/// Flags of the command line by their names, such as {{"min-docs", "5"}, {"no-header", "true"}}. They are
/// checked as the command checks them.
using Flags = std::vector<std::pair<std::string, std::string>>;

/// Without one, a warning is a line on standard error.
using OnWarning = std::function<void(const std::string& text)>;

struct SeededCategory {
  std::string name;
  std::vector<std::string> words;
};

/// The fields mean what the flags of `adlda train` do, and give the same model. One that is left empty has
/// its flag's default, or in an update the model's own value.
struct TrainingOptions {
  std::size_t topics = 0;
  std::string algorithm{};
  std::string tokenizer{};
  std::string weighting{};
  std::optional<std::uint64_t> sweeps{};
  std::optional<double> alpha{};
  std::optional<double> beta{};
  std::uint64_t seed = default_seed;
  std::optional<std::size_t> threads{};
  std::optional<std::size_t> shards{};

  // The two functions are called on the thread that trains, and what they throw ends the training.
  /// `sweeps` is the upper limit on the sweeps. In the last call it equals `sweep`.
  std::function<void(std::uint64_t sweep, std::uint64_t sweeps)> on_sweep{};
  OnWarning on_warning{};
  /// Once another thread or `on_sweep` sets it, training throws StoppedOnRequest.
  const std::atomic<bool>* stop = nullptr;

  bool keep_copies = false;
  std::vector<std::string> dictionary{};  ///< The words themselves, where the flag names a file.
  std::vector<std::string> stopwords{};   ///< Likewise.
  std::vector<SeededCategory> seeds{};
  /// For documents in memory: each one's label, as a cell of a table would have it, or "" if it has none.
  /// Files have "label-column".
  std::vector<std::string> labels{};
  /// Any other flag that says how text is read or a model is trained or updated.
  Flags flags{};
};

/// The fields mean what the flags of `adlda label` do.
struct LabellingOptions {
  std::vector<std::string> labels{};  ///< As in `TrainingOptions`.
  std::vector<SeededCategory> seeds{};
  bool exhaustive = false;
  std::string none_label{};
  std::optional<std::size_t> threads{};
  OnWarning on_warning{};
  const std::atomic<bool>* stop = nullptr;
  Flags flags{};  ///< Those for reading files, such as "label-column".
};

struct EvaluationOptions {
  std::size_t words = default_words;  ///< How many top words of each topic are scored.
  std::optional<std::size_t> threads{};
  OnWarning on_warning{};
  Flags flags{};  ///< Those of `adlda eval` for reading files and for inference.
};

}  // namespace adlda
