#include "records/file_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <functional>
#include <set>

#include "io/file.h"
#include "io/own_files.h"
#include "records/delta_log.h"

namespace adlda {
namespace {

namespace fs = std::filesystem;

/// Marker files of Hadoop and Spark jobs. Other names that start with _ may be data.
bool is_job_mark(const std::string& name) {
  constexpr std::array marks{"_SUCCESS",        "_temporary", "_metadata",   "_common_metadata",
                             "_spark_metadata", "_logs",      "_change_data"};
  return std::ranges::count(marks, name) > 0 || name.starts_with("_committed_") ||
         name.starts_with("_started_") || name.ends_with("_$folder$");
}

/// Hidden files, Excel's lock files, and files that are still being written.
bool is_no_data(const fs::path& entry) {
  const std::string name = entry.filename();
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with(AtomicFile::draft_extension) ||
         name.ends_with("._COPYING_") || (is_same_file("/dev/stdout", entry) && fs::is_empty(entry));
}

std::vector<fs::path> sorted_entries(const fs::path& folder) {
  std::error_code error;
  std::vector<fs::path> entries(fs::directory_iterator(folder, error), {});
  if (error)
    throw PathError(error.value(), fmt::format("{}: {}", folder.string(), error.message()),
                    "check its permissions");
  std::ranges::sort(entries);
  return entries;
}

/// Lists one file or folder that was named.
class FileLister {
 public:
  FileLister(const Input& input, Messages& messages) : input_(input), messages_(messages) {}

  void append(const fs::path& path, std::vector<std::string>& files) {
    std::error_code error;
    if (path != "-" && !fs::exists(path, error)) {
      throw PathError(
          error ? error.value() : ENOENT,
          fmt::format("{}: {}", path.string(), error ? error.message() : "no such file or folder"),
          "check the path; on a cluster it is read on the first host");
    }
    if (!seen_.insert(fs::canonical(path, error)).second && !error) return;  // A link has led here before.
    if (path == "-" || !fs::is_directory(path)) return files.push_back(path);
    if (const auto parts = delta_parts(path, input_)) {
      for (const fs::path& part : *parts) {
        if (!fs::is_regular_file(part, error))
          throw PathError(ENOENT, part.string() + " is missing, though the log of its Delta table lists it",
                          "copy the table again");
        if (seen_.insert(fs::canonical(part)).second) files.push_back(part);
      }
      return;
    }
    if (fs::exists(path / ".hoodie", error))
      throw InputError(path.string() + " is a Hudi table, whose folder also holds old versions of its rows",
                       "export it as plain Parquet");
    for (const fs::path& entry : sorted_entries(path)) {
      if (is_no_data(entry) || is_job_mark(entry.filename()) || is_own_file(entry)) continue;
      if (is_own_folder(entry) || fs::equivalent(entry, input_[opt::run_folder], error)) {
        pass_over(entry);
      } else {
        append(entry, files);
      }
    }
  }

  /// A prepared corpus beside text was most likely made from it.
  void drop_prepared_beside_text(std::vector<std::string>& files) const {
    const auto prepared = std::stable_partition(files.begin(), files.end(), std::not_fn(is_prepared));
    if (prepared == files.end() || prepared == files.begin()) return;
    messages_.warn(fmt::format(
        "{} is not read, since it is a prepared corpus beside text; name it if it holds other text",
        *prepared));
    files.erase(prepared, files.end());
  }

 private:
  /// Skips a run's folder, whose other files are more likely results than text, and warns if there are any.
  void pass_over(const fs::path& folder) {
    std::vector<std::string> others;
    append(folder, others);
    std::erase_if(others, [](const fs::path& file) {
      return file.filename() == compared_training_name || file.filename() == compared_test_name;
    });
    if (others.empty()) return;
    messages_.warn(fmt::format("{} is not read, since it lies in the folder of a run; name it if it is text",
                               others[0]));
  }

  const Input& input_;
  Messages& messages_;
  std::set<fs::path> seen_;
};

}  // namespace

std::vector<ListedFile> list_files(const std::vector<std::string>& paths, const Input& input,
                                   Messages& messages) {
  std::vector<ListedFile> files;
  for (const std::string& named : paths) {
    std::vector<std::string> found;
    FileLister lister(input, messages);
    lister.append(named, found);
    lister.drop_prepared_beside_text(found);
    for (const std::string& path : found) {
      input.guard->reads(path);
      files.push_back({path, path == named ? path : fs::path(path).lexically_relative(named).string()});
    }
  }
  return files;
}

}  // namespace adlda
