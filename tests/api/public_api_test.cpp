#include <thread>

#include "adlda/adlda.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("the public API trains, saves, loads, and infers on many threads", "[api]") {
  const std::string algorithm = GENERATE("gibbs", "batch-vb", "online-vb");
  std::vector<std::string> posts;
  std::string file;
  for (int i = 0; i < 200; ++i)
    file +=
        posts.emplace_back(i % 2 == 0 ? "The GOAL of the match, a goal!" : "银行和市场，银行的利率") + '\n';
  const TrainingOptions options{
      .topics = 2, .algorithm = algorithm, .tokenizer = "words", .sweeps = 40, .alpha = 0.1, .threads = 3};
  const TemporaryFolder folder;
  Model::train(posts, options).save(folder / "model");
  Model::train_files({folder.write("posts.txt", file)}, options).save(folder / "same");
  CHECK(contents_of(folder / "model") == contents_of(folder / "same"));

  const Model model = Model::load(folder / "model");
  const std::size_t sport = model.topics()[0].words[0].word == "goal" ? 0 : 1;
  CHECK(model.topics(1)[1 - sport].words[0].word == "银行");
  const Inference expected = model.infer("Goal, goal and a match in Paris");
  CHECK(expected.known == 3);
  CHECK(expected.unknown == 1);
  CHECK(expected.shares.at(sport) > 0.9);
  CHECK(model.infer("Paris").shares.empty());

  std::atomic<int> differing = 0;
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int i = 0; i < 50; ++i)
        differing += model.infer("a match: goal GOAL").shares != expected.shares ? 1 : 0;
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(differing == 0);
}

TEST_CASE("the public API reports sweeps and warnings, and stops on request", "[api]") {
  const std::vector<std::string> posts{"a a b", "a c", "d c c"};
  std::vector<std::uint64_t> sweeps;
  std::string warnings;
  std::atomic<bool> stop = false;
  TrainingOptions options{.topics = 2, .weighting = "tfidf", .sweeps = 3};
  options.on_sweep = [&](std::uint64_t sweep, std::uint64_t total) {
    sweeps.push_back(sweep);
    stop = total > 3 && sweep >= 4;
  };
  options.on_warning = [&](const std::string& text) { warnings += text; };
  options.stop = &stop;
  Model::train(posts, options);
  CHECK(sweeps == std::vector<std::uint64_t>{1, 2, 3});
  CHECK_THAT(warnings, contains("rounded"));

  options.sweeps = 100;
  CHECK_THROWS_WITH(Model::train(posts, options), "stopped on request after sweep 5");
  CHECK_THROWS_WITH(Model::train(posts, options), "stopped on request while reading");
}

TEST_CASE("the public API saves a model over the file that it came from", "[api]") {
  const TemporaryFolder folder;
  Model::train({std::string("a\0b", 3)}, {.topics = 1}).save(folder / "model");
  Model::load(folder / "model").save(folder / "model");
  CHECK(Model::load(folder / "model").infer("a b").known == 2);
}

TEST_CASE("the public API says what is wrong", "[api]") {
  CHECK_THROWS_WITH(Model::train({"a"}, {.topics = 70'000}), contains("topics is 70000"));
  CHECK_THROWS_WITH(Model::train({"a"}, {.topics = 2, .alpha = -1}), contains("alpha"));
  CHECK_THROWS_WITH(Model::train({"a"}, {.topics = 2, .tokenizer = "jieba"}), contains("weibo"));
  CHECK_THROWS_WITH(Model::train({"", " "}, {.topics = 2}), contains("nothing to train on"));
  CHECK_THROWS_WITH(Model::train({"a", "\xFF"}, {.topics = 2}), contains("document 2"));
  CHECK_THROWS_AS(Model::load("no such file"), std::runtime_error);
}

}  // namespace adlda
