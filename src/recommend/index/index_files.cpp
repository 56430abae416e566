#include "recommend/index/index_files.h"

#include <fcntl.h>
#include <sys/file.h>

#include "io/own_files.h"
#include "recommend/index/framed_index.h"

namespace adlda {
namespace {

/// Sorted hashes of the distinct posts' names, and of the distinct pairs of a user and an item.
std::array<std::vector<std::uint64_t>, 2> hashes_of(Store& store) {
  std::array<std::vector<std::uint64_t>, 2> hashes;
  const Database::Lease lease = store.database().for_reading();
  for (auto row = lease->query("SELECT item FROM post_rows"); row.next();)
    hashes[0].push_back(hash_bytes(row.bytes(0)));
  read_clicks(*lease, 0, [&](const ClickRow& click) {
    hashes[1].push_back(hash_bytes(click.user, hash_bytes(click.item)));
  });
  for (std::vector<std::uint64_t>& some : hashes) {
    std::ranges::sort(some);
    some.erase(std::unique(some.begin(), some.end()), some.end());
  }
  return hashes;
}

}  // namespace

std::shared_ptr<Store> open_store(const std::filesystem::path& path, Database::Kind kind,
                                  const IndexSettings& settings) {
  if (is_index_database(path)) return std::make_shared<Store>(kind, path, path, settings.inference);
  auto store = std::make_shared<Store>(Database::Kind::memory, "", path, settings.inference);
  read_framed_index(path, settings.to_instant, *store);
  return store;
}

IndexDraft::IndexDraft(const std::filesystem::path& path, FileGuard& guard, Store* source,
                       const InferenceSettings& inference)
    : path_(path), file_(path, guard, index_magic) {
  if (file_.draft().empty()) throw InputError(path.string() + " is no regular file", "name one for an index");
  // Unlike a copy of the pages, this leaves no trace of removed rows in their unused bytes.
  if (source != nullptr)
    source->database().for_reading()->vacuum_into(Database::draft_uri(file_.draft()), path);
  store_ = std::make_shared<Store>(Database::Kind::draft, file_.draft(), path, inference);
  store_->edit_state([](IndexState& state) { state.identity = new_identity(); });
}

void IndexDraft::publish(Replaces replaces) {
  const ForkBarrier barrier;
  store_->edit_state([](IndexState& state) { state.revision = -1; });  // The commit makes it 0.
  // Of two writers who both find no index at the path, the second would rename its file over the first's.
  const File folder(std::filesystem::weakly_canonical(std::filesystem::absolute(path_)).parent_path(),
                    O_RDONLY | O_DIRECTORY);
  ::flock(folder.descriptor(), LOCK_EX);
  if (!is_index_database(path_)) {
    // SQLite would apply the log of a deleted index to this one.
    for (const std::string_view ending : index_side_endings)
      std::filesystem::remove(std::filesystem::weakly_canonical(path_).string().append(ending));
    return file_.commit();
  }
  if (replaces == Replaces::only_earlier_format) return;
  Store target(Database::Kind::reading, path_, path_, store_->inference());
  const Database::Lease lease = target.database().for_writing();
  store_->database().for_reading()->copy_to(*lease);
  lease->empty_write_ahead_log(std::chrono::seconds(2));
}

Losses losses_of(Store& replaced, Store& replacement) {
  const auto before = hashes_of(replaced);
  const auto after = hashes_of(replacement);
  const auto num_lost = [&](std::size_t kind) {
    return static_cast<std::size_t>(std::ranges::count_if(before.at(kind), [&](std::uint64_t hash) {
      return !std::ranges::binary_search(after.at(kind), hash);
    }));
  };
  return {num_lost(0), num_lost(1)};
}

}  // namespace adlda
