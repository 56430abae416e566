#pragma once

#include <concepts>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <ranges>
#include <string_view>

#include "adlda/analysis.h"
#include "adlda/edits.h"
#include "adlda/options.h"
#include "adlda/scores.h"

namespace adlda {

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

/// Documents of one string each. The range is read once, in order, so it may be a stream larger than memory.
template <class Range>
concept TextRange = std::ranges::input_range<Range> &&
    std::convertible_to<std::ranges::range_reference_t<Range>, std::string_view>;

/// A trained model. It never changes, so copies are cheap and any number of threads may use one at once.
class Model {
 public:
  using Paths = std::vector<std::filesystem::path>;

  static Model train(const std::vector<std::string>& documents, const TrainingOptions& options);
  template <TextRange Range>
  static Model train(Range&& documents, const TrainingOptions& options) {
    return train_on(reader_of(documents), options, nullptr);
  }
  /// Reads files and folders as `adlda train` does. Each file's extension gives its format.
  static Model train_files(const Paths& corpus, const TrainingOptions& options);

  /// `path` is a model file, or the folder of a run.
  static Model load(const std::filesystem::path& path);
  /// Reads the bytes of a model file, and leaves the stream just after them.
  static Model load(std::istream& stream);
  void save(const std::filesystem::path& path) const;
  void save(std::ostream& stream) const;

  /// A text's tokens, topics and category.
  Analysis analyze(std::string_view text, const AnalysisOptions& options = {}) const;
  /// The same for each of many texts, by default on all cores.
  std::vector<Analysis> analyze(const std::vector<std::string>& texts, const AnalysisOptions& options = {},
                                std::optional<std::size_t> threads = {}) const;
  /// The same for a text that is already split into words.
  Analysis analyze_tokens(const std::vector<std::string>& tokens, const AnalysisOptions& options = {}) const;
  /// Only every topic's share.
  Inference infer(std::string_view text) const;

  std::size_t num_topics() const;
  std::vector<Topic> topics(std::size_t words = default_words) const;
  /// By topic, the name that it was given, or else three words that set it apart from the others.
  std::vector<std::string> topic_names() const;
  /// False for a topic that is hidden or was merged into another.
  bool is_shown(std::size_t topic) const;
  std::vector<std::string> vocabulary() const;
  /// p(word | topic) for each word of the vocabulary. They sum to 1.
  std::vector<double> word_probabilities(std::size_t topic) const;
  /// Empty for a model that was trained without labels or seeds.
  std::vector<Category> categories() const;

  /// A new model that has also learned from these documents. The topics keep their numbers and names.
  template <TextRange Range = std::vector<std::string>>
  Model update(Range&& documents, const TrainingOptions& options = {}) const {
    return train_on(reader_of(documents), options, this);
  }
  Model update_files(const Paths& corpus, const TrainingOptions& options = {}) const;

  /// A new model with the same topics, whose categories are learned from these documents and their labels.
  /// They replace any that it had.
  template <TextRange Range = std::vector<std::string>>
  Model label(Range&& documents, const LabellingOptions& options) const {
    return label_on(reader_of(documents), options);
  }
  Model label_files(const Paths& corpus, const LabellingOptions& options) const;

  /// A new model with these edits. No topic's number changes. If an older model is given as `like`, its
  /// names, seeds and hiding first go to the topics here that resemble its own.
  Model edit(const Edits& edits, const Model* like = nullptr, const OnWarning& on_warning = {}) const;

  /// Scores the topics on held-out documents.
  template <TextRange Range = std::vector<std::string>>
  Scores evaluate(Range&& documents, const EvaluationOptions& options = {}) const {
    return evaluate_on(reader_of(documents), options);
  }
  Scores evaluate_files(const Paths& corpus, const EvaluationOptions& options = {}) const;

 private:
  friend struct Internals;
  struct State;
  /// Sets its argument to the next document, or returns false at the end.
  using NextText = std::function<bool(std::string&)>;

  explicit Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  template <class Range>
  static NextText reader_of(Range& documents) {
    // A std::function must be copyable, and the iterator of a stream need not be.
    const auto next = std::make_shared<std::ranges::iterator_t<Range>>(std::ranges::begin(documents));
    return [&documents, next](std::string& text) {
      if (*next == std::ranges::end(documents)) return false;
      text = std::string_view(**next);
      ++*next;
      return true;
    };
  }
  static Model train_on(const NextText& next, const TrainingOptions& options, const Model* earlier);
  Model label_on(const NextText& next, const LabellingOptions& options) const;
  Scores evaluate_on(const NextText& next, const EvaluationOptions& options) const;

  std::shared_ptr<const State> state_;
};

}  // namespace adlda
