#include "run/run_folder.h"

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("a folder has one owner, who loses it to one who takes over", "[run]") {
  const TemporaryFolder folder;
  Messages silence;
  const RunFolder first(folder / "run", false, false, silence);
  CHECK_THROWS_AS(RunFolder(folder / "run", true, false, silence), InputError);
  AtomicFile late(first.model_path());

  const RunFolder second(folder / "run", true, true, silence);
  CHECK_NOTHROW(second.check_owner());
  CHECK_THROWS(first.commit(late));
  CHECK(!std::filesystem::exists(second.model_path()));
}

TEST_CASE("checkpoints are listed by their sweeps, and only a resume may find them", "[run]") {
  const TemporaryFolder folder;
  Messages silence;
  {
    const RunFolder run(folder / "run", false, false, silence);
    std::filesystem::create_directories(run.checkpoint_path(0).parent_path());
    for (const std::uint64_t sweep : {9, 100, 10}) write_file(run.checkpoint_path(sweep), "state");
    CHECK(run.checkpoints() ==
          std::vector{run.checkpoint_path(100), run.checkpoint_path(10), run.checkpoint_path(9)});
  }
  CHECK_THROWS_AS(RunFolder(folder / "run", false, false, silence), InputError);
  CHECK(RunFolder(folder / "run", true, false, silence).checkpoints().size() == 3);
}

}  // namespace adlda
