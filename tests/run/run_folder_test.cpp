#include "run/run_folder.h"

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("a folder has one owner, who loses it to one who takes over", "[run]") {
  const TemporaryFolder folder;
  Messages silence;
  FileGuard guard;
  const RunFolder first(folder / "run", false, false, guard, silence);
  CHECK_THROWS_AS(RunFolder(folder / "run", true, false, guard, silence), InputError);
  AtomicFile late(first.model_path(), guard);

  const RunFolder second(folder / "run", true, true, guard, silence);
  CHECK_NOTHROW(second.check_owner());
  CHECK_THROWS(first.commit(late));
  CHECK(!std::filesystem::exists(second.model_path()));
}

TEST_CASE("checkpoints are listed by their sweeps, and only a resume may find them", "[run]") {
  const TemporaryFolder folder;
  Messages silence;
  FileGuard guard;
  {
    const RunFolder run(folder / "run", false, false, guard, silence);
    std::filesystem::create_directories(run.checkpoint_path(0).parent_path());
    for (const std::uint64_t sweep : {9, 100, 10}) write_file(run.checkpoint_path(sweep), "state", guard);
    CHECK(run.checkpoints() ==
          std::vector{run.checkpoint_path(100), run.checkpoint_path(10), run.checkpoint_path(9)});
  }
  CHECK_THROWS_AS(RunFolder(folder / "run", false, false, guard, silence), InputError);
  CHECK(RunFolder(folder / "run", true, false, guard, silence).checkpoints().size() == 3);
}

}  // namespace adlda
