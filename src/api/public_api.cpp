#include <fmt/format.h>
#include <simdjson.h>

#include <iostream>

#include "adlda/adlda.h"
#include "api/named_value.h"
#include "jobs/inference.h"
#include "jobs/training_alone.h"
#include "model/model_file.h"
#include "model/top_words.h"

namespace adlda {
namespace {

/// No text file could hold a word with a NUL, so it is white space.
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

template <class Number>
std::optional<Number> positive(std::string_view field, std::optional<Number> value, double most) {
  if (!value || (*value > 0 && static_cast<double>(*value) <= most)) return value;
  throw InputError(fmt::format("{} is {}", field, *value),
                   fmt::format("give a number above 0 and at most {}", most));
}

/// Hands what a session says to the caller's functions.
class Callbacks final : public TrainingObserver, public Messages {
 public:
  explicit Callbacks(const TrainingOptions& options) : options_(options) {}

  void on_sweep(TrainingSession& session, const SweepReport& report) override {
    if (!options_.on_sweep) return;
    options_.on_sweep(report.sweep,
                      session.ending() == Ending::converged ? report.sweep : session.settings().sweeps);
  }
  void warn(const std::string& text) override {
    if (options_.on_warning) return options_.on_warning(text);
    std::cerr << "adlda: warning: " + text + '\n';
  }

 private:
  const TrainingOptions& options_;
};

TopicModel train_on(ReadOptions read, const TrainingOptions& options) {
  TrainOptions train;
  train.read = std::move(read);
  ModelOptions& model = train.model;
  model.algorithm = named_value<Algorithm>("algorithm", options.algorithm);
  model.topics = positive("topics", std::optional(options.topics), max_topics);
  model.sweeps = positive("sweeps", options.sweeps, max_sweeps);
  model.alpha = positive("alpha", options.alpha, max_prior);
  model.beta = positive("beta", options.beta, max_prior);
  model.shards = positive("shards", options.shards, max_shards);
  model.seed = options.seed;
  TextOptions& text = train.text;
  text.tokenizer = named_value<TokenizerKind>("tokenizer", options.tokenizer);
  text.weighting = named_value<Weighting>("weighting", options.weighting);
  // A default must not contradict what a prepared corpus says.
  if (text.tokenizer == TokenizerKind::spaces) text.tokenizer.reset();
  if (text.weighting == Weighting::tf) text.weighting.reset();

  SingleProcess alone;
  Callbacks callbacks(options);
  const Cluster cluster(alone, positive("threads", options.threads, max_threads));
  ThreadPool threads(cluster.total_threads());
  return train_alone(train, nullptr, {alone, threads, options.stop}, callbacks, callbacks).model;
}

}  // namespace

struct Model::State {
  explicit State(TopicModel trained) : model(std::move(trained)), inferrer(model, {}) {}
  TopicModel model;
  MixInferrer inferrer;
};

Model::Model(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Model Model::train(const std::vector<std::string>& documents, const TrainingOptions& options) {
  ReadOptions read;
  read.paths = {"the corpus"};
  read.supplied[read.paths[0]] = [&](const auto&...) { return std::make_unique<StringReader>(documents); };
  return Model(std::make_shared<State>(train_on(std::move(read), options)));
}

Model Model::train_files(const std::vector<std::filesystem::path>& corpus, const TrainingOptions& options) {
  ReadOptions read;
  read.paths.assign(corpus.begin(), corpus.end());
  return Model(std::make_shared<State>(train_on(std::move(read), options)));
}

Model Model::load(const std::filesystem::path& path) {
  return Model(std::make_shared<State>(load_model(path)));
}

void Model::save(const std::filesystem::path& path) const { save_model(state_->model, path); }

std::size_t Model::num_topics() const { return state_->model.num_topics(); }

std::vector<Topic> Model::topics(std::size_t words) const {
  const TopicModel& model = state_->model;
  const TopWords top = words > 0 ? find_top_words(model, words) : TopWords(num_topics());
  const std::vector<double> shares = model.topic_shares();
  const ShownCounts shown(model);
  std::vector<Topic> topics;
  for (std::size_t topic = 0; topic < top.size(); ++topic) {
    topics.push_back({shares[topic], model.priors.alpha[topic], {}});
    for (const WordId word : top[topic])
      topics.back().words.push_back(
          {std::string(model.lexicon.words[word]), shown.probability(model, word, topic_at(topic))});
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
