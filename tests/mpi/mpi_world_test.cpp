#include <sstream>

// Runs under mpirun, with MPI's bound on a message lowered to a few bytes.
#include "mpi_world.h"

#include "base/parallel_map.h"
#include "gibbs/recount.h"
#include "io/shared_file.h"
#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {
namespace {

Communicator& world() {
  static const std::unique_ptr<Communicator> ranks = join_world(50);
  return *ranks;
}

Bytes message_between(std::size_t from, std::size_t to) {
  RandomStream random(combine(from, to));
  Bytes message(from == 1 && to == 2 ? 0 : random.below(700), '\0');
  for (char& byte : message) byte = static_cast<char>(random.next());
  return message;
}

}  // namespace

TEST_CASE("messages longer than the bound arrive whole") {
  Communicator& ranks = world();
  REQUIRE(ranks.size() == 3);
  const std::size_t me = ranks.rank();
  CHECK(ranks.exchange({message_between(me, 0), message_between(me, 1), message_between(me, 2)}) ==
        std::vector{message_between(0, me), message_between(1, me), message_between(2, me)});
  CHECK(ranks.all_gather(message_between(me, 2)) ==
        std::vector{message_between(0, 2), message_between(1, 2), message_between(2, 2)});
  Bytes message = message_between(me, 0);
  ranks.broadcast(message);
  CHECK(message == message_between(0, 0));
  std::vector<std::int64_t> values(101, (std::int64_t{1} << 40) + static_cast<std::int64_t>(me));
  ranks.allreduce_sum(values);
  CHECK(values == std::vector<std::int64_t>(101, (std::int64_t{3} << 40) + 3));
}

TEST_CASE("an error on one rank is thrown on all") {
  const auto fail_on_last = [] {
    if (world().rank() == 2) throw InputError("cause", "remedy");
  };
  CHECK_THROWS_MATCHES(run_on_all_ranks(world(), fail_on_last), InputError,
                       Catch::Matchers::Message("cause; remedy"));
}

TEST_CASE("typed results of all ranks come in order, up to the first bad item") {
  using Result = std::pair<std::string, std::vector<std::optional<std::string>>>;
  const auto result_of = [](std::size_t item) {
    return Result{std::to_string(item), {std::string(item % 3, 'x'), std::nullopt}};
  };
  const std::size_t bad = GENERATE(0, 1, 70, 71, 149, 1000);
  ThreadPool threads(2);
  std::size_t next = 0;
  const auto next_batch = [&] {
    std::vector<std::size_t> batch;
    while (next < 150 && batch.size() < 70) batch.push_back(next++);
    return batch;
  };
  const auto transform = [&](std::size_t item) {
    if (item >= bad) throw InputError(std::to_string(item));
    return result_of(item);
  };
  std::vector<Result> found;
  std::string error;
  try {
    map_items({world(), threads}, next_batch, transform,
              [&](std::span<Result> results) { std::ranges::move(results, std::back_inserter(found)); });
  } catch (const InputError& caught) {
    error = caught.what();
  }
  CHECK(error == (bad < 150 ? std::to_string(bad) : ""));
  std::vector<Result> expected;
  while (world().is_root() && expected.size() < std::min<std::size_t>(bad, 150))
    expected.push_back(result_of(expected.size()));
  CHECK((found == expected));
}

TEST_CASE("every rank parses the frames of a stored file that only rank 0 has") {
  constexpr FileKind kind{"ADLDAtst", "test", 2};
  const std::vector<Bytes> frames{message_between(0, 0), Bytes(4 << 20, 'x'), message_between(0, 1)};
  std::ostringstream stored;
  FramedWriter writer(writer_of(stored), kind, {});
  for (const Bytes& frame : frames) writer.write(frame);
  writer.finish();
  const TemporaryFolder folder;
  if (world().is_root()) folder.write("file", stored.str());
  FileGuard guard;
  std::vector<Bytes> found;
  read_on_all_ranks([&] { return source_of(folder / "file", guard); }, kind, world(),
                    [&](FramedReader& file) {
                      while (std::optional<Bytes> frame = file.next()) found.push_back(std::move(*frame));
                    });
  CHECK((found == frames));
}

TEST_CASE("merges over ranks, in several rounds, equal a recount in one process") {
  const MergeMethod method = GENERATE(MergeMethod::sparse, MergeMethod::dense);
  const WordIds documents = themed_documents(100, 5, 12, 60, 1);
  const TrainerSetup setup{{std::vector(5000, 0.1), 0.01}, {}};
  Alone alone(2);
  const Corpus whole = corpus_of(documents, 4, alone.workers());
  const Tiling tiling{whole.lexicon.size(), 5000};
  Chain chain(whole.shards, whole.sharding, tiling, method, alone.workers());

  const Workers workers{world(), alone.threads};
  const Corpus part = corpus_of(documents, 4, workers);
  Chain spread(part.shards, part.sharding, tiling, method, workers);
  for (std::uint64_t sweep = 0; sweep < 2; ++sweep) {
    chain.sweep(setup, sweep);
    spread.sweep(setup, sweep);
    CHECK((cells_of(spread.counts()) == recount(whole, chain)));
  }

  std::vector<CountChanges> all;
  for (const Shard& shard : spread.shards()) shard.count_tokens(all.emplace_back(shard.make_changes()));
  TopicWordCounts in_rounds(tiling);
  Merger(method, workers, 1).merge(all, in_rounds);
  CHECK((in_rounds.tiles == chain.counts().tiles));
}

}  // namespace adlda
