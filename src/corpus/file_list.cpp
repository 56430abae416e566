#include "corpus/file_list.h"

#include <fmt/format.h>

#include "base/file.h"
#include "base/file_guard.h"
#include "corpus/own_files.h"

namespace adlda {
namespace {

namespace fs = std::filesystem;

/// What Hadoop and Spark leave beside a job's parts. Another name that starts with _ may well be data.
bool is_job_mark(const std::string& name) {
  constexpr std::array marks{"_SUCCESS",         "_temporary",      "_metadata",
                             "_common_metadata", "_spark_metadata", "_logs"};
  return std::ranges::count(marks, name) > 0 || name.starts_with("_committed_") ||
         name.starts_with("_started_") || name.ends_with("_$folder$");
}

/// Hidden files, Excel's lock files, and what is being written.
bool is_no_data(const fs::path& entry) {
  const std::string name = entry.filename();
  return name.starts_with('.') || name.starts_with("~$") || name.ends_with(AtomicFile::draft_extension) ||
         (is_same_file("/dev/stdout", entry) && fs::is_empty(entry));
}

class FileLister {
 public:
  FileLister(const ReadOptions& read, Messages& messages) : read_(read), messages_(messages) {}

  void append(const fs::path& path, std::vector<std::string>& files) const {
    std::error_code error;
    if (path != "-" && !fs::exists(path, error)) {
      throw PathError(
          error ? error.value() : ENOENT,
          fmt::format("{}: {}", path.string(), error ? error.message() : "no such file or folder"),
          "check the path; on a cluster it is read on the first host");
    }
    if (path == "-" || !fs::is_directory(path)) return files.push_back(path);
    std::vector<fs::path> entries(fs::directory_iterator(path, error), {});
    if (error)
      throw PathError(error.value(), fmt::format("{}: {}", path.string(), error.message()),
                      "check its permissions");
    std::ranges::sort(entries);
    for (const fs::path& entry : entries) {
      if (is_no_data(entry) || is_job_mark(entry.filename()) || is_own_file(entry)) continue;
      if (is_own_folder(entry) || fs::equivalent(entry, read_.skipped_folder, error)) {
        pass_over(entry);
      } else {
        append(entry, files);
      }
    }
  }

 private:
  /// What else lies in a run's folder is likelier to be a result than text.
  void pass_over(const fs::path& folder) const {
    std::vector<std::string> others;
    append(folder, others);
    std::erase_if(others, [](const fs::path& file) {
      return file.filename() == compared_training_name || file.filename() == compared_test_name;
    });
    if (others.empty()) return;
    messages_.warn(fmt::format("{} is not read, since it lies in the folder of a run; name it if it is text",
                               others[0]));
  }

  const ReadOptions& read_;
  Messages& messages_;
};

}  // namespace

std::vector<ListedFile> list_files(const ReadOptions& read, Messages& messages) {
  std::vector<ListedFile> files;
  for (const std::string& named : read.paths) {
    if (read.supplied.contains(named)) {
      files.push_back({named, named, true});
      continue;
    }
    std::vector<std::string> paths;
    FileLister(read, messages).append(named, paths);
    for (const std::string& path : paths) {
      FileGuard::reads(path);
      files.push_back({path, path == named ? path : fs::path(path).lexically_relative(named).string()});
    }
  }
  return files;
}

}  // namespace adlda
