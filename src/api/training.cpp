// The calls of the public interface that run a job: training, updating, labelling and evaluating.
#include <algorithm>

#include "api/calls.h"
#include "api/internals.h"
#include "jobs/evaluation.h"
#include "jobs/training.h"

namespace adlda {
namespace {

using NextText = std::function<bool(std::string&)>;

class TextReader final : public RecordReader {
 public:
  explicit TextReader(const NextText& next) : next_(next) {}

  bool next(Record& record) override {
    if (!next_(text_)) return false;
    record.text = checked_document(text_, ++num_read_);
    return true;
  }

 private:
  const NextText& next_;
  std::string text_;
  std::size_t num_read_ = 0;
};

/// What is given must outlive the result.
Input input_of(const NextText& next) {
  Input input;
  input.paths = {"the corpus"};
  input.supplied[input.paths[0]].open = [&next](const Input&) { return std::make_unique<TextReader>(next); };
  return input;
}

Input input_of(const Model::Paths& corpus) {
  Input input;
  input.paths.assign(corpus.begin(), corpus.end());
  return input;
}

void add_flags(Options& options, const Flags& flags, const OptionGroups& groups) {
  const std::vector<const OptionSpec*> known = options_in(groups);
  for (const auto& [name, value] : flags) {
    const auto found = std::ranges::find(known, name, &OptionSpec::id);
    if (found == known.end())
      throw InputError(fmt::format("there is no flag {} for this call", excerpt(name)),
                       "write its name as on the command line, without the leading dashes");
    const OptionSpec& option = **found;
    const bool is_switch = option.kind == OptionSpec::Kind::on_off;
    if (is_switch && value != "true" && value != "false")
      throw InputError(fmt::format("{} {} is not allowed", option, excerpt(value)),
                       "give " + option.allowed());
    if (options.has(option) && !option.is_list)
      throw InputError(fmt::format("{} is given twice", option), "keep one");
    if (!is_switch || value == "true") options.add(option, option.parse(value));
  }
}

std::vector<std::string> checked_words(std::vector<std::string> words) {
  for (std::string& word : words) word = checked_text(word, "a word of a list");
  return words;
}

Input with_options(Input input, const TrainingOptions& options) {
  const auto set_if_given = [&](const auto& option, const auto& value) {
    if (value) input.set(option, *value);
  };
  const auto choose_if_given = [&](const OptionSpec& option, const std::string& name) {
    if (!name.empty()) input.add(option, option.parse(name));
  };
  if (options.topics > 0) input.set(opt::topics, options.topics);
  choose_if_given(opt::algorithm, options.algorithm);
  choose_if_given(opt::tokenizer, options.tokenizer);
  choose_if_given(opt::weighting, options.weighting);
  set_if_given(opt::sweeps, options.sweeps);
  set_if_given(opt::alpha, options.alpha);
  set_if_given(opt::beta, options.beta);
  if (options.seed != default_seed) input.set(opt::seed, options.seed);
  set_if_given(opt::threads, options.threads);
  set_if_given(opt::shards, options.shards);
  if (options.keep_copies) input.set(opt::keep_copies, true);
  input.whole_words = checked_words(options.dictionary);
  input.stop_words = checked_words(options.stopwords);
  add_flags(input, options.flags,
            {&opt::reading, &opt::tokenizing, &opt::filters, &opt::weights, &opt::modelling,
             &opt::categorizing, &opt::labelling, &opt::sampling, &opt::updating, &opt::threading});
  if (input.has(opt::from))
    throw InputError(fmt::format("{} is no flag here", opt::from), "load that model, and update it");
  return input;
}

std::optional<Curation> given_seeds(const std::vector<SeededCategory>& given, const Input& input) {
  if (given.empty()) return std::nullopt;
  if (input.has(opt::seeds)) throw InputError(fmt::format("{} is given twice", opt::seeds), "keep one");
  std::vector<SeededCategory> seeds;
  seeds.reserve(given.size());
  for (const auto& [name, words] : given)
    seeds.push_back({checked_text(name, "a category's name"), checked_words(words)});
  return seeds_of(seeds);
}

GivenLabels given_labels(std::vector<std::string> labels, const Input& input) {
  if (!labels.empty() && input.supplied.empty())
    throw InputError("labels are only for documents in memory",
                     fmt::format("use the flag {}", opt::label_column));
  for (std::string& label : labels) label = checked_text(label, "a label");
  return {std::move(labels)};
}

class SweepCallback final : public TrainingObserver {
 public:
  explicit SweepCallback(const TrainingOptions& options) : options_(options) {}

  void on_sweep(TrainingSession& session, const SweepReport& report) override {
    if (!options_.on_sweep) return;
    options_.on_sweep(report.sweep, session.ending() == Ending::converged ? session.expected_sweeps()
                                                                          : session.settings().sweeps);
  }

 private:
  const TrainingOptions& options_;
};

Model train_or_update(const Input& text, const TrainingOptions& options, const Model* earlier) {
  return spelling_errors([&] {
    const Input input = with_options(text, options);
    TrainingExtras extras{.seeds = given_seeds(options.seeds, input),
                          .earlier = earlier != nullptr ? &Internals::of(*earlier) : nullptr};

    SingleProcess alone;
    const Cluster cluster(alone, input[opt::threads]);
    ThreadPool threads(cluster.total_threads());
    SweepCallback progress(options);
    Warnings warnings(options.on_warning);
    return Internals::model_of(*run_training(input, std::move(extras), cluster,
                                             {alone, threads, options.stop}, progress, warnings,
                                             given_labels(options.labels, input))
                                    .model);
  });
}

Model label_text(const Model& model, Input input, const LabellingOptions& options) {
  return spelling_errors([&] {
    if (options.exhaustive) input.set(opt::exhaustive, true);
    if (!options.none_label.empty()) input.set(opt::none_label, checked_text(options.none_label, "a label"));
    if (options.threads) input.set(opt::threads, *options.threads);
    add_flags(input, options.flags, {&opt::reading, &opt::categorizing, &opt::labelling});

    SingleProcess alone;
    ThreadPool threads(Cluster(alone, input[opt::threads]).total_threads());
    Warnings warnings(options.on_warning);
    return Internals::model_of(label_model(Internals::of(model), input, given_seeds(options.seeds, input),
                                           given_labels(options.labels, input),
                                           {alone, threads, options.stop}, warnings));
  });
}

Scores evaluate_text(const Model& model, Input input, const EvaluationOptions& options) {
  return spelling_errors([&] {
    input.set(opt::scored_words, options.words);
    if (options.threads) input.set(opt::threads, *options.threads);
    add_flags(input, options.flags, {&opt::reading, &opt::inference});

    SingleProcess alone;
    ThreadPool threads(Cluster(alone, input[opt::threads]).total_threads());
    Warnings warnings(options.on_warning);
    const Evaluation found = run_evaluation(Internals::of(model), input, {alone, threads}, warnings);
    return Scores{found.scores,       found.mean, found.diversity, found.perplexity, found.review.duplicates,
                  found.review.filler};
  });
}

}  // namespace

Model Model::train(const std::vector<std::string>& documents, const TrainingOptions& options) {
  return train_on(reader_of(documents), options, nullptr);
}

Model Model::train_on(const NextText& next, const TrainingOptions& options, const Model* earlier) {
  return train_or_update(input_of(next), options, earlier);
}

Model Model::train_files(const Paths& corpus, const TrainingOptions& options) {
  return train_or_update(input_of(corpus), options, nullptr);
}

Model Model::update_files(const Paths& corpus, const TrainingOptions& options) const {
  return train_or_update(input_of(corpus), options, this);
}

Model Model::label_on(const NextText& next, const LabellingOptions& options) const {
  return label_text(*this, input_of(next), options);
}

Model Model::label_files(const Paths& corpus, const LabellingOptions& options) const {
  return label_text(*this, input_of(corpus), options);
}

Scores Model::evaluate_on(const NextText& next, const EvaluationOptions& options) const {
  return evaluate_text(*this, input_of(next), options);
}

Scores Model::evaluate_files(const Paths& corpus, const EvaluationOptions& options) const {
  return evaluate_text(*this, input_of(corpus), options);
}

}  // namespace adlda
