#include <fmt/format.h>
#include <simdjson.h>

#include <iostream>

#include "adlda/adlda.h"
#include "jobs/inference.h"
#include "jobs/training.h"
#include "model/model_file.h"
#include "model/top_words.h"

namespace adlda {
namespace {

/// NUL counts as white space, since no exported text file could hold a word that contains it.
std::string without_nul(std::string text) {
  std::ranges::replace(text, '\0', ' ');
  return text;
}

class StringReader final : public RecordReader {
 public:
  explicit StringReader(const std::vector<std::string>& documents) : documents_(documents) {}

  bool next(Record& record) override {
    if (next_ == documents_.size()) return false;
    record.text = without_nul(documents_[next_++]);
    if (!simdjson::validate_utf8(record.text))
      throw InputError(fmt::format("document {} is not valid UTF-8", next_), "convert it");
    return true;
  }

 private:
  const std::vector<std::string>& documents_;
  std::size_t next_ = 0;
};

/// Names the options in a message by their ids, which match the fields of TrainingOptions.
std::string spelt_as_fields(std::string_view message) {
  return spell_options(message, [](std::string_view id, std::string_view value) {
    return fmt::format("{}{}{}", id, value.empty() ? "" : " ", value);
  });
}

/// Forwards a session's progress and warnings to the caller's callbacks.
class Callbacks final : public TrainingObserver, public Messages {
 public:
  explicit Callbacks(const TrainingOptions& options) : options_(options) {}

  void on_sweep(TrainingSession& session, const SweepReport& report) override {
    if (!options_.on_sweep) return;
    options_.on_sweep(report.sweep,
                      session.ending() == Ending::converged ? report.sweep : session.settings().sweeps);
  }
  void warn(const std::string& text) override {
    if (options_.on_warning) return options_.on_warning(spelt_as_fields(text));
    std::cerr << "adlda: warning: " + spelt_as_fields(text) + '\n';
  }

 private:
  const TrainingOptions& options_;
};

TopicModel train_on(Input input, const TrainingOptions& options) try {
  const auto set_if_given = [&](const auto& option, const auto& value) {
    if (value) input.set(option, *value);
  };
  input.add(opt::algorithm, opt::algorithm.parse(options.algorithm));
  if (options.topics > 0) input.set(opt::topics, options.topics);
  input.set(opt::seed, options.seed);
  set_if_given(opt::sweeps, options.sweeps);
  set_if_given(opt::alpha, options.alpha);
  set_if_given(opt::beta, options.beta);
  set_if_given(opt::shards, options.shards);
  set_if_given(opt::threads, options.threads);
  input.add(opt::tokenizer, opt::tokenizer.parse(options.tokenizer));
  if (options.keep_copies) input.set(opt::keep_copies, true);
  // The default stays unset, so that it cannot conflict with the settings of a prepared corpus.
  if (options.weighting != TrainingOptions().weighting)
    input.add(opt::weighting, opt::weighting.parse(options.weighting));

  SingleProcess alone;
  Callbacks callbacks(options);
  const Cluster cluster(alone, input[opt::threads]);
  ThreadPool threads(cluster.total_threads());
  return *run_training(input, {}, cluster, {alone, threads, options.stop}, callbacks, callbacks).model;
} catch (const InputError& error) {
  throw InputError(spelt_as_fields(error.what()));
}

}  // namespace

struct Model::State {
  explicit State(TopicModel trained) : model(std::move(trained)), inferrer(model, {}) {}
  TopicModel model;
  MixInferrer inferrer;
};

Model::Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Model Model::train(const std::vector<std::string>& documents, const TrainingOptions& options) {
  Input input;
  input.paths = {"the corpus"};
  input.supplied[input.paths[0]].open = [&](const Input&) {
    return std::make_unique<StringReader>(documents);
  };
  return Model(std::make_shared<State>(train_on(input, options)));
}

Model Model::train_files(const std::vector<std::filesystem::path>& corpus, const TrainingOptions& options) {
  Input input;
  input.paths.assign(corpus.begin(), corpus.end());
  return Model(std::make_shared<State>(train_on(input, options)));
}

Model Model::load(const std::filesystem::path& path) try {
  FileGuard guard;
  return Model(std::make_shared<State>(load_model(path, guard)));
} catch (const InputError& error) {
  throw InputError(spelt_as_fields(error.what()));
}

void Model::save(const std::filesystem::path& path) const {
  FileGuard guard;
  save_model(state_->model, path, guard);
}

std::size_t Model::num_topics() const { return state_->model.num_topics(); }

std::vector<Topic> Model::topics(std::size_t words) const {
  std::vector<Topic> topics;
  for (const TopicSummary& topic : summarize_topics(state_->model, words)) {
    topics.push_back({topic.share, topic.alpha, {}});
    for (std::size_t i = 0; i < topic.words.size(); ++i)
      topics.back().words.push_back({topic.words[i], topic.probabilities[i]});
  }
  return topics;
}

Inference Model::infer(std::string_view text) const {
  if (!simdjson::validate_utf8(text)) throw InputError("the text is not valid UTF-8", "convert it");
  Tokenizer tokenizer(state_->model.text.tokenizer);
  TopicMix mix = state_->inferrer.of_record({0, {}, {}, without_nul(std::string(text)), {}}, tokenizer);
  return {static_cast<std::size_t>(mix.known), static_cast<std::size_t>(mix.unknown), std::move(mix.shares)};
}

}  // namespace adlda
