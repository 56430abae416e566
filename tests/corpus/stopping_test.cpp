#include <set>

#include "base/random.h"
#include "corpus/corpus.h"
#include "jobs/new_text.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {
namespace {

/// One rank, which is asked to stop at a chosen vote.
class StoppingRank final : public Communicator {
 public:
  explicit StoppingRank(std::size_t votes) : votes_left_(votes) {}

  std::size_t rank() const override { return 0; }
  std::size_t size() const override { return 1; }
  void allreduce_sum(std::span<std::int32_t> /*values*/) override {}
  void allreduce_sum(std::span<std::int64_t> /*values*/) override {
    if (votes_left_-- == 0) stop = true;
  }
  void broadcast(Bytes& /*message*/) override {}
  std::vector<Bytes> exchange(std::vector<Bytes> outgoing) override { return outgoing; }
  std::vector<Bytes> all_gather(Bytes message) override { return {message}; }
  std::uint64_t bytes_sent() const override { return 0; }

  std::atomic<bool> stop = false;

 private:
  std::size_t votes_left_;
};

}  // namespace

TEST_CASE("threads that turn raw posts into a corpus can be stopped between any two steps", "[corpus]") {
  constexpr std::array words{"足球", "比赛", "银行", "股票", "医院", "电影", "学校", "甄嬛传", "，", "。"};
  RandomStream random(1);
  const TemporaryFolder folder;
  for (const char* name : {"a.csv", "b.csv"}) {
    std::string text = "text\n";
    for (std::size_t word = 1; word <= 4800; ++word)
      (text += words.at(random.below(words.size()))) += word % 12 == 0 ? "\n" : "";
    folder.write(name, text);
  }
  Input input;
  input.paths = {folder / ""};
  ThreadPool threads(3);
  Messages silence;
  std::set<std::string> stops;
  for (std::size_t votes = 0;; ++votes) {
    StoppingRank rank(votes);
    const Workers workers{rank, threads, &rank.stop};
    try {
      RecordStream records = read_new_text(input, {}, workers, silence);
      const Corpus corpus = load_corpus(records, {.num_shards = 4}, workers);
      CHECK(corpus.totals.documents == 800);
      break;
    } catch (const StoppedOnRequest& stop) {
      stops.emplace(stop.what() + StoppedOnRequest::prefix.size());
    }
  }
  CHECK(stops == std::set<std::string>{"while learning words", "while looking for copies", "while reading"});
}

}  // namespace adlda
