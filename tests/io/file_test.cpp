#include "io/file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <thread>

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("an atomic file replaces the old one only when it is committed", "[io]") {
  const TemporaryFolder folder;
  FileGuard guard;
  const auto path = folder.write("result", "old");
  AtomicFile(path, guard).write(std::string(3 << 20, 'x'));
  CHECK(contents_of(path) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 1);

  std::filesystem::create_symlink(path, folder / "link");
  AtomicFile file(folder / "link", guard);
  file.write("new");
  file.commit();
  CHECK(contents_of(path) == "new");
}

TEST_CASE("a guard protects the inputs of its own job, and of no other", "[io]") {
  const TemporaryFolder folder;
  const auto path = folder.write("posts", "text");
  FileGuard own;
  FileGuard other;
  File::input(path, own);
  CHECK_THROWS_WITH(write_file(path, "mixes", own), contains("would replace"));
  CHECK(contents_of(path) == "text");
  write_file(path, "mixes", other);
  CHECK(contents_of(path) == "mixes");
}

TEST_CASE("threads that write one path all succeed", "[io]") {
  const TemporaryFolder folder;
  FileGuard guard;
  std::atomic<int> failures = 0;
  const auto write_often = [&] {
    for (int turn = 0; turn < 200; ++turn) {
      try {
        write_file(folder / "result", "whole", guard);
      } catch (const std::exception&) {
        ++failures;
      }
    }
  };
  {
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) thread = std::jthread(write_often);
  }
  CHECK(failures == 0);
  CHECK(contents_of(folder / "result") == "whole");
}

TEST_CASE("a replaced file keeps its owner, group and mode", "[io]") {
  const TemporaryFolder folder;
  FileGuard guard;
  const auto path = folder.write("result", "old");
  const bool is_root = ::geteuid() == 0;
  const uid_t owner = is_root ? 1234 : ::geteuid();
  const gid_t group = is_root ? 4321 : ::getegid();
  REQUIRE(::chown(path.c_str(), owner, group) == 0);
  REQUIRE(::chmod(path.c_str(), 0640) == 0);
  write_file(path, "new", guard);
  struct stat status {};
  REQUIRE(::stat(path.c_str(), &status) == 0);
  CHECK(std::tuple(status.st_uid, status.st_gid, status.st_mode & 0777) == std::tuple(owner, group, 0640U));
}

}  // namespace adlda
