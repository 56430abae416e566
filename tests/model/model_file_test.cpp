#include "model/model_file.h"

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {
namespace {

TopicModel random_model(std::uint64_t seed) {
  RandomStream random(seed);
  TopicModel model;
  model.text.tokenizer.kind = TokenizerKind::weibo;
  model.text.tokenizer.add_stop_words("的 the");
  model.text.tokenizer.dictionary.add("新冠", 3);
  model.priors.alpha.resize(1 + random.below(5));
  for (double& alpha : model.priors.alpha) alpha = 0.01 + random.uniform();
  model.priors.beta = 0.01 + random.uniform();
  model.counts = ModelCounts(model.num_topics());
  model.lexicon.num_documents = 50;
  for (std::size_t word = random.below(8); word < 8; ++word) {
    model.lexicon.add("词" + std::to_string(word), random.below(50));
    std::vector<TopicCount> row;
    for (std::size_t k = random.below(3); k < model.num_topics(); k += 1 + random.below(2)) {
      row.push_back(
          {topic_at(k), random.below(2) == 0 ? random.uniform() : std::ceil(1e11 * random.uniform())});
    }
    model.counts.add_word(row);
  }
  return model;
}

void save_unguarded(const TopicModel& model, const std::filesystem::path& path) {
  FileGuard guard;
  save_model(model, path, guard);
}

TopicModel load_unguarded(const std::filesystem::path& path) {
  FileGuard guard;
  return load_model(path, guard);
}

}  // namespace

TEST_CASE("a model comes back from its file as it was", "[model]") {
  const TopicModel model = random_model(GENERATE(range(0, 20)));
  const TemporaryFolder folder;
  save_unguarded(model, folder / "first");
  const TopicModel loaded = load_unguarded(folder / "first");
  CHECK(loaded.priors.alpha == model.priors.alpha);
  for (std::size_t word = 0; word < model.lexicon.size(); ++word) {
    CHECK(loaded.lexicon.words[word_at(word)] == model.lexicon.words[word_at(word)]);
    for (std::size_t k = 0; k < model.num_topics(); ++k)
      CHECK(loaded.probability(word_at(word), topic_at(k)) == model.probability(word_at(word), topic_at(k)));
  }
  save_unguarded(loaded, folder / "second");
  CHECK(contents_of(folder / "first") == contents_of(folder / "second"));
}

TEST_CASE("every truncation and every flipped bit is refused by name", "[model]") {
  const TemporaryFolder folder;
  save_unguarded(random_model(1), folder / "whole");
  const std::string whole = contents_of(folder / "whole");
  for (std::size_t at = 0; at < whole.size(); ++at) {
    REQUIRE_THROWS_WITH(load_unguarded(folder.write("cut", whole.substr(0, at))), contains("cut"));
    for (int bit = 0; bit < 8; ++bit) {
      std::string flipped = whole;
      flipped[at] = static_cast<char>(flipped[at] ^ (1 << bit));
      REQUIRE_THROWS_WITH(load_unguarded(folder.write("flipped", flipped)),
                          contains("flipped") && contains("damaged"));
    }
  }
}

TEST_CASE("a model with a later format, section or rules of tokenising is refused by name", "[model]") {
  const TemporaryFolder folder;
  const auto load = [&](std::uint32_t version, const Sections& sections) {
    Bytes bytes;
    FramedWriter writer([&](std::string_view more) { bytes += more; }, {"ADLDAmod", "model", version},
                        sections);
    writer.write("anything");
    writer.finish();
    load_unguarded(folder.write("later", bytes));
  };
  CHECK_THROWS_AS(load(3, {}), LaterVersion);
  CHECK_THROWS_WITH(load(3, {}), contains("format 3"));
  CHECK_THROWS_WITH(load(2, {{"colours", "red"}}),
                    contains("later version") && contains("the section 'colours'"));
  CHECK_THROWS_WITH(load(2, {{std::string(rules_section), "\x63"}}), contains("version 99 of the rules"));
}

}  // namespace adlda
