#include "io/own_files.h"

#include <endian.h>
#include <fcntl.h>

#include <algorithm>

#include "base/bytes.h"
#include "io/file.h"

namespace adlda {
namespace {

namespace fs = std::filesystem;

std::string head_of(const fs::path& file) {
  std::error_code missing;
  return fs::is_regular_file(file, missing) ? File(file, O_RDONLY).read_at(0, 512) : "";
}

bool is_run(const fs::path& folder) { return head_of(folder / metrics_file_name).starts_with("{\"sweep\":"); }

/// A user's own folder may also have a training.corpus, so look for a comparison's results as well.
bool is_comparison(const fs::path& folder) {
  std::error_code missing;
  if (!fs::exists(folder / compared_training_name, missing)) return false;
  const auto is_compared_run = [](const fs::directory_entry& entry) {
    return entry.path().filename().string().find("-k") != std::string::npos && is_run(entry);
  };
  return fs::exists(folder / comparison_json_name, missing) ||
         std::any_of(fs::directory_iterator(folder, missing), {}, is_compared_run);
}

}  // namespace

bool is_prepared(const fs::path& file) { return head_of(file).starts_with(prepared_magic); }

bool is_index_database(const fs::path& file) {
  constexpr std::size_t id_offset = 68;
  const std::string head = head_of(file);
  return head.starts_with("SQLite format 3") && head.size() >= id_offset + sizeof index_application_id &&
         be32toh(load_fixed<std::uint32_t>(&head[id_offset])) == index_application_id;
}

bool is_index(const fs::path& file) {
  return head_of(file).starts_with(index_magic) || is_index_database(file);
}

bool is_beside_index(const fs::path& file) {
  const std::string& name = file.native();
  return std::ranges::any_of(index_side_endings, [&](std::string_view ending) {
    return name.ends_with(ending) && is_index_database(name.substr(0, name.size() - ending.size()));
  });
}

bool is_own_file(const fs::path& file) {
  const std::string name = file.filename();
  if (name == compared_training_name || name == compared_test_name || name == comparison_json_name)
    return is_comparison(file.parent_path());
  if (is_beside_index(file)) return true;  // Opening it would drop this process's locks on it.
  const std::string head = head_of(file);
  if (name == metrics_file_name) return head.empty() || is_run(file.parent_path());
  return head.starts_with(model_magic) || head.starts_with(checkpoint_magic) || is_index(file) ||
         (head.starts_with("<!DOCTYPE html>") && head.find("<title>adlda: ") != std::string::npos);
}

bool is_own_folder(const fs::path& folder) { return is_run(folder) || is_comparison(folder); }

}  // namespace adlda
