#include <forward_list>
#include <numeric>
#include <sstream>

#include "adlda/adlda.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {
namespace {

/// Four themes in turn, each with ten words of its own.
std::vector<std::string> themed_posts(std::size_t count, std::uint64_t seed) {
  RandomStream random(seed);
  std::vector<std::string> posts(count);
  for (std::size_t index = 0; index < count; ++index) {
    for (int word = 0; word < 8; ++word)
      posts[index] += "t" + std::to_string(index % 4) + "w" + std::to_string(random.below(10)) + ' ';
  }
  return posts;
}

TrainingOptions small_run() {
  return {.topics = 4, .sweeps = 30, .threads = 2, .on_warning = [](const std::string&) {}};
}

std::string stored_bytes(const Model& model) {
  std::ostringstream stream;
  model.save(stream);
  return stream.str();
}

Model restored(const std::string& bytes) {
  std::istringstream stream(bytes);
  return Model::load(stream);
}

std::vector<std::string> first_labels() {
  std::vector<std::string> labels(400);
  for (std::size_t index = 0; index < 80; ++index)
    labels[index] = std::array{"cars", "pets", "", ""}.at(index % 4);
  return labels;
}

Model labelled_model() {
  TrainingOptions options = small_run();
  options.topics = 8;  // With a spare for each theme, no two themes share a topic.
  options.labels = first_labels();
  return Model::train(themed_posts(400, 1), options);
}

}  // namespace

TEST_CASE("a text, its tokens and a batch give one analysis, before and after saving", "[api]") {
  const Model model = labelled_model();
  const Analysis post = model.analyze("t1w1 t1w2 unseen t1w2 t1w3 t1w4 t1w5 t1w6");
  CHECK(post.tokens ==
        std::vector<std::string>{"t1w1", "t1w2", "unseen", "t1w2", "t1w3", "t1w4", "t1w5", "t1w6"});
  CHECK((post.known == 7 && post.unknown == 1 && post.category == "pets" && post.all_shares.empty()));
  CHECK(model.topics(1)[post.topics.at(0).topic].words[0].word.starts_with("t1"));
  CHECK(model.infer("t1w1 t1w2 t1w2 t1w3 t1w4 t1w5 t1w6").shares[post.topics[0].topic] ==
        post.topics[0].share);
  CHECK(!model.analyze("t2w1 t2w2 t2w3").category);
  CHECK(model.analyze("unseen").topics.empty());

  const std::vector<std::string> posts = themed_posts(300, 2);
  const std::vector<Analysis> batch = restored(stored_bytes(model)).analyze(posts, {}, 3);
  REQUIRE(batch.size() == posts.size());
  for (std::size_t index = 0; index < posts.size(); ++index) {
    for (const Analysis& same : {model.analyze(posts[index]), model.analyze_tokens(batch[index].tokens)}) {
      CHECK(same.topics.at(0).share == batch[index].topics.at(0).share);
      CHECK(same.probabilities == batch[index].probabilities);
    }
  }
}

TEST_CASE("a model shows its words, their probabilities and its categories", "[api]") {
  const Model model = labelled_model();
  const std::vector<std::string> words = model.vocabulary();
  const std::vector<double> probabilities = model.word_probabilities(2);
  REQUIRE((words.size() == 40 && probabilities.size() == 40));
  CHECK(std::abs(std::accumulate(probabilities.begin(), probabilities.end(), 0.0) - 1) < 1e-9);
  const WordProbability first = model.topics(1)[2].words[0];
  CHECK(probabilities.at(static_cast<std::size_t>(std::ranges::find(words, first.word) - words.begin())) ==
        first.probability);
  CHECK(first.probability == std::ranges::max(probabilities));
  CHECK((model.categories().size() == 2 && model.categories()[0].name == "cars" &&
         model.categories()[0].num_examples == 20));
  CHECK_THROWS_AS(model.word_probabilities(8), InputError);
}

TEST_CASE("labelling a trained model gives what training with labels does, with reasons", "[api]") {
  TrainingOptions options = small_run();
  options.topics = 8;
  const std::vector<std::string> posts = themed_posts(400, 1);
  const Model topics = Model::train(posts, options);
  const Model model = topics.label(posts, {.labels = first_labels()});
  CHECK(stored_bytes(model) == stored_bytes(labelled_model()));
  CHECK((topics.categories().empty() && std::isnan(model.categories().at(0).precision)));
  const Analysis post = model.analyze("t1w1 t1w2 t1w3 t1w4 t0w1");
  REQUIRE((post.categories.size() == 2 && post.category_words.size() == 3));
  CHECK((post.categories[0].name == "pets" && post.categories[0].probability == post.confidence));
  CHECK(std::ranges::count(post.category_words, "t0w1") == 0);

  std::string table = "text,tag\n";
  for (std::size_t index = 0; index < posts.size(); ++index)
    table += posts[index] + ',' + first_labels()[index] + '\n';
  const TemporaryFolder folder;
  CHECK(stored_bytes(topics.label_files({folder.write("posts.csv", table)},
                                        {.flags = {{"label-column", "tag"}}})) == stored_bytes(model));
  CHECK_THROWS_WITH(topics.label(posts, {}), contains("add label-column or seeds"));
}

TEST_CASE("fields, flags, ranges and files give the same model", "[api]") {
  const std::vector<std::string> posts = themed_posts(200, 1);
  std::string table = "body\n";
  for (const std::string& post : posts) table += post + '\n';
  const TemporaryFolder folder;
  TrainingOptions by_fields = small_run();
  by_fields.seed = 7;
  by_fields.stopwords = {"t0w0"};
  by_fields.seeds = {{"first", {"t2w1"}}};
  const Model model =
      Model::train(std::forward_list<std::string_view>(posts.begin(), posts.end()), by_fields);
  CHECK((model.vocabulary().size() == 39 && model.topic_names()[0] == "first"));

  const Flags flags{{"topics", "4"},
                    {"sweeps", "30"},
                    {"threads", "2"},
                    {"seed", "7"},
                    {"text-column", "body"},
                    {"stopwords", folder.write("stop.txt", "t0w0\n")},
                    {"seeds", folder.write("seeds.txt", "first: t2w1\n")},
                    {"distinct", "false"}};
  CHECK(stored_bytes(Model::train_files({folder.write("posts.csv", table)}, {.flags = flags})) ==
        stored_bytes(model));
  CHECK_THROWS_WITH(Model::train(posts, {.flags = {{"min_docs", "2"}}}), contains("no flag 'min_docs'"));
  CHECK_THROWS_WITH(Model::train(posts, {.flags = {{"max-share", "2"}}}),
                    contains("max-share '2' is not allowed"));
  CHECK_THROWS_WITH(Model::train(posts, {.topics = 2, .flags = {{"topics", "3"}}}), contains("given twice"));
  CHECK_THROWS_WITH(Model::train(posts, {.labels = {"one"}}), contains("1 labels, but more documents"));
  CHECK_THROWS_WITH(Model::train({"a"}, {.labels = {"one", "two"}}), contains("2 labels, but 1 documents"));
}

TEST_CASE("edits last through an update, and a model scores its own themes above mixed ones", "[api]") {
  TrainingOptions steered = small_run();
  steered.seeds = {{"a", {"t0w0"}}, {"b", {"t1w0"}}, {"c", {"t2w0"}}, {"d", {"t3w0"}}};
  const Model model = Model::train(themed_posts(400, 1), steered);
  const Model named = model.edit({.names = {{0, "cars"}}, .hidden = {1}});
  const Model newer = named.update(themed_posts(200, 2), {.sweeps = 10, .threads = 2});
  CHECK(newer.topic_names().at(newer.analyze("t0w1 t0w2").topics.at(0).topic) == "cars");
  CHECK((!newer.is_shown(1) && model.is_shown(1)));
  CHECK(stored_bytes(newer) != stored_bytes(named));
  const Model again = Model::train(themed_posts(400, 3), {.topics = 8}).edit({}, &named, steered.on_warning);
  const std::vector<std::string> names = again.topic_names();
  const auto partner = static_cast<std::size_t>(std::ranges::find(names, "cars") - names.begin());
  CHECK(again.topics(1).at(partner).words[0].word.starts_with("t0"));

  // A theme has ten equally likely words, and all themes together have forty.
  const Scores scores = model.evaluate(themed_posts(200, 4));
  CHECK((scores.topics.size() == 4 && scores.diversity == 1 && scores.mean.npmi > 0.4));
  CHECK((scores.perplexity > 10 && scores.perplexity < 12));
  CHECK(model.evaluate({"t0w1 t1w1 t2w1 t3w1"}, {.on_warning = [](const std::string&) {}}).perplexity > 40);
}

TEST_CASE("a stream holds the bytes of a file, and may go on after them", "[api]") {
  const Model model = labelled_model();
  const TemporaryFolder folder;
  model.save(folder / "model");
  CHECK(contents_of(folder / "model") == stored_bytes(model));
  std::istringstream stream(stored_bytes(model) + "more");
  CHECK(stored_bytes(Model::load(stream)) == stored_bytes(model));
  CHECK(std::string(std::istreambuf_iterator(stream), {}) == "more");
  std::ostringstream broken;
  broken.setstate(std::ios::badbit);
  CHECK_THROWS(model.save(broken));
}

TEST_CASE("bad input, a damaged file, a missing one and a stop have their own types", "[api]") {
  const Model model = Model::train({"a b"}, {.topics = 1});
  const std::string whole = stored_bytes(model);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    std::string flipped = whole;
    flipped[at] = static_cast<char>(flipped[at] ^ 0x40);
    CHECK_THROWS_AS(restored(flipped), DamagedFile);
    CHECK_THROWS_AS(restored(whole.substr(0, at)), DamagedFile);
  }
  const TemporaryFolder folder;
  CHECK_THROWS_AS(Model::load(folder.write("cut", whole.substr(0, 50))), DamagedFile);
  CHECK_THROWS_AS(Model::load(folder / "none"), PathError);
  CHECK_THROWS_AS(Model::train_files({folder / "none"}, {}), PathError);
  CHECK_THROWS_AS(model.analyze("\xFF"), InputError);
  CHECK_THROWS_WITH(model.analyze(std::vector<std::string>{"a", "\xFF"}), contains("document 2"));
  CHECK_THROWS_WITH(model.edit({.hidden_categories = {"cars"}}),
                    "the model has no categories; label it with label-column or seeds");
  const std::atomic<bool> stop = true;
  CHECK_THROWS_AS(Model::train({"a"}, {.stop = &stop}), StoppedOnRequest);
}

TEST_CASE("an index recommends by text and by clicks, and a bad batch changes nothing", "[api]") {
  Index index(Model::train(themed_posts(400, 1), small_run()));
  std::vector<Post> posts;
  for (const std::string& text : themed_posts(100, 2)) posts.push_back({std::to_string(posts.size()), text});
  index.add(posts);
  CHECK(index.recommend({.text = posts[5].text}).at(0).id == "5");

  CHECK_THROWS_AS(index.add({{.id = "new", .text = "zebra"}, {.id = "", .text = "zebra"}}), InputError);
  CHECK_THROWS_WITH(index.click({{.user = "u", .item = "1"}, {.user = "", .item = "2"}}),
                    contains("user is empty"));
  CHECK((index.recommend({.text = "zebra"}).empty() && index.recommend({.user = "u"}).empty()));

  index.click({{.user = "u", .item = "2"}});
  const TemporaryFolder folder;
  index.save(folder / "index");
  const std::vector<Match> list = Index::load(folder / "index").recommend({.user = "u", .top = 3});
  REQUIRE(list.size() == 3);
  for (const Match& match : list)
    CHECK((match.id != "2" && std::stoi(match.id) % 4 == 2 && match.because.at(0) == "2"));
  CHECK(index.remove({list[0].id, "none"}) == 1);
  CHECK(index.recommend({.user = "u"}).at(0).id != list[0].id);
}

TEST_CASE("threads share an index's file through two handles, while its model changes", "[api]") {
  constexpr std::size_t rounds = 40;
  const std::array models{Model::train(themed_posts(400, 1), small_run()),
                          Model::train(themed_posts(400, 3), small_run())};
  const std::vector<std::string> texts = themed_posts(2 * rounds, 2);
  const TemporaryFolder folder;
  Index(models[0]).save(folder / "index");
  std::array handles{Index::open(folder / "index"), Index::open(folder / "index")};
  std::atomic<int> num_unseen = 0;
  const auto change = [&](std::size_t own) {
    for (std::size_t round = 0; round < rounds; ++round) {
      const std::string id = std::to_string(own * rounds + round);
      const Query query{.text = texts[own * rounds + round], .allow = {{id}}};
      handles.at(own).click({{.user = std::to_string(round % 7), .item = id}});
      handles.at(own).add({{id, query.text}});
      num_unseen += handles.at(1 - own).recommend(query).empty() ? 1 : 0;
      if (round % 4 != 0) continue;
      handles.at(own).remove({id});
      num_unseen += handles.at(1 - own).recommend(query).empty() ? 0 : 1;
    }
  };
  {
    const std::jthread first(change, 0);
    const std::jthread second(change, 1);
    for (std::size_t round = 0; round < 6; ++round) {
      handles.at(round % 2).set_model(models.at(round % 2));
      handles[0].learn();
    }
  }
  CHECK(num_unseen == 0);
  CHECK((handles[0].status().posts == 60 && handles[0].status().clicks == 60));
  CHECK(handles[0].status().model == Index(models[1]).status().model);
}

}  // namespace adlda
