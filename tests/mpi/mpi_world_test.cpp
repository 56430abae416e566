// Runs under mpirun, with MPI's bound on a message lowered to a few bytes.
#include "mpi_world.h"

#include "gibbs/recount.h"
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
