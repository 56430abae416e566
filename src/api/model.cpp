#include <ostream>

#include "api/calls.h"
#include "api/internals.h"
#include "base/parallel_map.h"
#include "base/white_space.h"
#include "model/editing.h"
#include "model/model_file.h"
#include "model/top_words.h"
#include "trends/pairing.h"

namespace adlda {

Model Internals::load(const std::filesystem::path& path) {
  FileGuard guard;
  return model_of(load_model(path, guard));
}

Model Model::load(const std::filesystem::path& path) {
  return spelling_errors([&] { return Internals::load(path); });
}

Model Model::load(std::istream& stream) {
  FramedReader file(source_of(stream), model_kind);
  return Internals::model_of(read_model(file));
}

void Model::save(const std::filesystem::path& path) const {
  FileGuard guard;
  save_model(*state_->model, path, guard);
}

void Model::save(std::ostream& stream) const {
  write_model(*state_->model, writer_of(stream));
  if (!stream.flush()) throw std::runtime_error("cannot write to the stream");
}

Analysis Model::analyze(std::string_view text, const AnalysisOptions& options) const {
  return state_->analyzer.analyze(checked_text(text, "the text"), {}, options);
}

std::vector<Analysis> Model::analyze(const std::vector<std::string>& texts, const AnalysisOptions& options,
                                     std::optional<std::size_t> threads) const {
  ThreadPool pool(threads_for_texts(texts.size(), threads));
  std::vector<Analysis> analyses(texts.size());
  const auto bad = for_each_until_bad(pool, texts.size(), [&](std::size_t index, std::size_t) {
    analyses[index] = state_->analyzer.analyze(checked_document(texts[index], index + 1), {}, options);
  });
  if (bad) throw InputError(bad->message);
  return analyses;
}

Analysis Model::analyze_tokens(const std::vector<std::string>& tokens, const AnalysisOptions& options) const {
  std::vector<std::string> checked(tokens.size());
  std::vector<Token> words;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    checked[index] = checked_text(tokens[index], "a token");
    if (const std::string_view word = trim(checked[index]); !word.empty()) words.push_back({word});
  }
  return state_->analyzer.analyze({}, words, options);
}

Inference Model::infer(std::string_view text) const {
  Analysis found = analyze(
      text, {.with_tokens = false, .with_topics = false, .with_category = false, .with_all_shares = true});
  return {static_cast<std::size_t>(found.known), static_cast<std::size_t>(found.unknown),
          std::move(found.all_shares)};
}

std::size_t Model::num_topics() const { return state_->model->num_topics(); }

std::vector<Topic> Model::topics(std::size_t words) const {
  std::vector<Topic> topics;
  for (const TopicSummary& topic : summarize_topics(*state_->model, words)) {
    topics.push_back({topic.share, topic.alpha, {}});
    for (std::size_t i = 0; i < topic.words.size(); ++i)
      topics.back().words.push_back({topic.words[i], topic.probabilities[i]});
  }
  return topics;
}

std::vector<std::string> Model::topic_names() const { return adlda::topic_names(*state_->model); }

bool Model::is_shown(std::size_t topic) const {
  check_topic(*state_->model, topic);
  return state_->model->curation.is_shown(topic);
}

std::vector<std::string> Model::vocabulary() const {
  const Vocabulary& words = state_->model->lexicon.words;
  std::vector<std::string> spelt(words.size());
  for (std::size_t word = 0; word < words.size(); ++word) spelt[word] = words[word_at(word)];
  return spelt;
}

std::vector<double> Model::word_probabilities(std::size_t topic) const {
  const TopicModel& model = *state_->model;
  check_topic(model, topic);
  std::vector<double> probabilities(model.lexicon.size());
  for (std::size_t word = 0; word < probabilities.size(); ++word)
    probabilities[word] = model.probability(word_at(word), topic_at(topic));
  return probabilities;
}

std::vector<Category> Model::categories() const {
  return state_->model->tagger ? state_->model->tagger->categories : std::vector<Category>();
}

Model Internals::edit(const Model& model, const Edits& edits, const Model* like, Messages& messages) {
  for (const auto& [topic, name] : edits.names) checked_text(name, "a topic's name");
  TopicModel copy = of(model);
  if (like != nullptr) edit_like(copy, of(*like), messages);
  return model_of(edited(std::move(copy), edits));
}

Model Model::edit(const Edits& edits, const Model* like, const OnWarning& on_warning) const {
  Warnings warnings(on_warning);
  return spelling_errors([&] { return Internals::edit(*this, edits, like, warnings); });
}

}  // namespace adlda
