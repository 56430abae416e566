// usage: breadth_benchmark POSTS TOPICS
// Times each call of the public interface on a file of posts, and prints its name and seconds.
#include <adlda/adlda.h>

#include <chrono>
#include <fstream>
#include <iostream>
#include <optional>
#include <span>
#include <sstream>

namespace {

template <class Call>
void time_call(std::string_view name, Call call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  std::cout << name << '\t' << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()
            << '\n';
}

void time_model(const adlda::Model& model, const std::vector<std::string>& texts) {
  std::vector<adlda::Analysis> analyses;
  time_call("analyze, a batch", [&] { analyses = model.analyze(texts); });
  time_call("analyze, each post", [&] {
    for (const std::string& text : texts) model.analyze(text);
  });
  time_call("analyze_tokens", [&] {
    for (const adlda::Analysis& analysis : analyses) model.analyze_tokens(analysis.tokens);
  });
  time_call("infer", [&] {
    for (const std::string& text : texts) model.infer(text);
  });
  time_call("topics and topic_names", [&] { return std::pair(model.topics(), model.topic_names()); });
  time_call("vocabulary", [&] { model.vocabulary(); });
  time_call("word_probabilities, of each topic", [&] {
    for (std::size_t topic = 0; topic < model.num_topics(); ++topic) model.word_probabilities(topic);
  });
  time_call("evaluate", [&] { model.evaluate(texts); });
  time_call("edit", [&] { model.edit({.merges = {{1, 2}}, .hidden = {3}}); });
  time_call("update, with a tenth", [&] { model.update(std::span(texts).first(texts.size() / 10)); });
  time_call("save and load", [&] {
    std::stringstream stream;
    model.save(stream);
    adlda::Model::load(stream);
  });
}

void time_index(const adlda::Model& model, const std::vector<std::string>& texts) {
  std::vector<adlda::Post> posts;
  std::vector<adlda::Click> clicks;
  std::vector<std::string> tenth;
  for (std::size_t at = 0; at < texts.size(); ++at) {
    posts.push_back({.id = std::to_string(at), .text = texts[at]});
    clicks.push_back({.user = std::to_string(at / 10), .item = std::to_string(at * at % texts.size())});
    if (at < texts.size() / 10) tenth.push_back(std::to_string(at));
  }
  adlda::Index index(model);
  time_call("Index::add", [&] { index.add(posts); });
  time_call("Index::click", [&] { index.click(clicks); });
  time_call("Index::recommend, for all users", [&] {
    for (const std::string& user : tenth) index.recommend({.user = user});
  });
  time_call("Index::remove, a tenth", [&] { index.remove(tenth); });
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: breadth_benchmark POSTS TOPICS");
  std::vector<std::string> texts;
  std::ifstream file(argv[1]);
  for (std::string line; std::getline(file, line);) texts.push_back(line);
  std::optional<adlda::Model> model;
  time_call("train", [&] { model = adlda::Model::train(texts, {.topics = std::stoul(argv[2])}); });
  time_model(*model, texts);
  time_index(*model, texts);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
