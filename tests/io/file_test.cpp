#include "io/file.h"

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

TEST_CASE("an atomic file replaces the old one only when it is committed", "[io]") {
  const TemporaryFolder folder;
  const auto path = folder.write("result", "old");
  AtomicFile(path).write(std::string(3 << 20, 'x'));
  CHECK(contents_of(path) == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder / ""), {}) == 1);

  std::filesystem::create_symlink(path, folder / "link");
  AtomicFile file(folder / "link");
  file.write("new");
  file.commit();
  CHECK(contents_of(path) == "new");
}

}  // namespace adlda
