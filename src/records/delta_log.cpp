// Follows the Delta transaction log protocol: https://github.com/delta-io/delta/blob/master/PROTOCOL.md.
#include "records/delta_log.h"

#include <map>

#include "base/strings.h"
#include "base/white_space.h"
#include "records/formats/table.h"

namespace adlda {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view delta_log_name = "_delta_log";
constexpr int newest_reader_version = 3;
/// Those that change no row of a part, or whose use is refused where it shows.
constexpr std::array followed_features{"columnMapping", "deletionVectors",     "timestampNtz", "typeWidening",
                                       "v2Checkpoint",  "vacuumProtocolCheck", "variantType"};

class DeltaTable {
 public:
  DeltaTable(fs::path root, const Input& input) : root_(std::move(root)), input_(input) {
    for (const std::vector<fs::path>& files : versions_to_replay()) apply(files);
    if (!unknown_protocol_.empty()) refuse("it needs " + unknown_protocol_);
    if (maps_columns_) refuse("it uses column mapping");
    for (const auto& [path, has_deleted_rows] : parts_) {
      if (has_deleted_rows) refuse(fmt::format("a deletion vector marks rows of {}", path));
      const bool is_outside = path.starts_with('/') || path.find(":/") != std::string::npos ||
                              fs::path(path).lexically_normal().native().starts_with("../");
      if (is_outside) refuse(fmt::format("its part {} lies outside its folder", path));
    }
  }

  /// By the path below the table, whether a deletion vector goes with it.
  const std::map<std::string, bool>& parts() const { return parts_; }

 private:
  [[noreturn]] void refuse(std::string_view cause) const {
    throw InputError(fmt::format("{} is a Delta table that cannot be read, since {}", root_.string(), cause),
                     "export it as plain Parquet");
  }

  /// The newest whole checkpoint, if there is one, and then each later commit.
  std::vector<std::vector<fs::path>> versions_to_replay() const {
    std::map<std::uint64_t, fs::path> commits;
    std::map<std::uint64_t, std::vector<fs::path>> checkpoints;
    for (const fs::directory_entry& entry : fs::directory_iterator(root_ / delta_log_name)) {
      const std::string name = entry.path().filename();
      const std::size_t dot = std::min(name.find('.'), name.size());
      const auto version = parse_number<std::uint64_t>(name.substr(0, dot));
      if (version && name.substr(dot) == ".json") {
        commits[*version] = entry;
      } else if (version && name.substr(dot).starts_with(".checkpoint.") &&
                 (name.ends_with(".json") || name.ends_with(".parquet"))) {
        checkpoints[*version].push_back(entry);
      }
    }
    // A checkpoint in several files is VERSION.checkpoint.PART.PARTS.parquet.
    std::erase_if(checkpoints, [](const auto& checkpoint) {
      const std::string last_field = checkpoint.second[0].stem().extension();
      return checkpoint.second.size() < parse_number<std::size_t>(last_field.substr(1)).value_or(1);
    });
    std::vector<std::vector<fs::path>> versions;
    std::uint64_t next = 0;
    if (!checkpoints.empty()) {
      versions.push_back(checkpoints.rbegin()->second);
      next = checkpoints.rbegin()->first + 1;
    }
    for (auto commit = commits.lower_bound(next); commit != commits.end(); ++commit, ++next) {
      if (commit->first != next) refuse(fmt::format("its log lacks commit {}", next));
      versions.push_back({commit->second});
    }
    if (versions.empty()) refuse("its log holds no commit");
    return versions;
  }

  /// The actions of one version have no order. A part that it both removes and adds has been rewritten.
  void apply(const std::vector<fs::path>& files) {
    std::map<std::string, bool> added;
    for (const fs::path& file : files) read_actions(file, added);
    for (const auto& [path, has_deleted_rows] : added) parts_[path] = has_deleted_rows;
  }

  void read_actions(const fs::path& file, std::map<std::string, bool>& added) {
    const std::unique_ptr<Table> actions = file.extension() == ".json"
                                               ? open_json(Format::jsonl, LineReader(file, *input_.guard), {})
                                               : open_parquet(file, input_);
    const std::array<Column, 7> columns{{{"add.path"},
                                         {"add.deletionVector.storageType"},
                                         {"remove.path"},
                                         {"sidecar.path"},
                                         {"metaData.schemaString"},
                                         {"protocol.minReaderVersion"},
                                         {"protocol.readerFeatures"}}};
    actions->select(columns);
    std::array<std::string_view, columns.size()> values;
    for (Row row(columns.size()); actions->next(row);) {
      std::ranges::transform(row, values.begin(), [](const auto& value) { return value.value_or(""); });
      const auto& [add, deletions, remove, sidecar, schema, version, features] = values;
      if (!add.empty()) added[percent_decoded(add)] = !deletions.empty();
      if (!remove.empty()) parts_.erase(percent_decoded(remove));
      if (!sidecar.empty()) refuse("its checkpoint has sidecar files");
      if (!schema.empty())
        maps_columns_ = schema.find("delta.columnMapping.physicalName") != std::string_view::npos;
      if (!version.empty()) see_protocol(version, features);
    }
  }

  void see_protocol(std::string_view version, std::string_view listed) {
    unknown_protocol_.clear();
    if (parse_number<int>(version).value_or(INT32_MAX) > newest_reader_version)
      unknown_protocol_ = "reader version " + excerpt(version);
    std::vector<std::string_view> features;
    split_fields(listed, features);
    for (const std::string_view feature : features) {
      if (std::ranges::count(followed_features, feature) == 0)
        unknown_protocol_ = "the feature " + excerpt(feature);
    }
  }

  fs::path root_;
  const Input& input_;
  std::map<std::string, bool> parts_;
  bool maps_columns_ = false;
  std::string unknown_protocol_;
};

}  // namespace

std::optional<std::vector<fs::path>> delta_parts(const fs::path& folder, const Input& input) {
  const fs::path resolved = fs::canonical(folder);
  fs::path root = resolved;
  std::error_code missing;
  for (; !fs::is_directory(root / delta_log_name, missing); root = root.parent_path()) {
    if (root.filename().native().find('=') == std::string::npos) return std::nullopt;
  }
  const DeltaTable table(root, input);
  std::vector<fs::path> parts;
  for (const auto& [path, has_deleted_rows] : table.parts()) {
    const fs::path below = (root / path).lexically_relative(resolved);
    if (!below.native().starts_with("../")) parts.push_back(folder / below);
  }
  return parts;
}

}  // namespace adlda
