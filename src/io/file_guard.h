#pragma once

#include <filesystem>
#include <vector>

namespace adlda {

/// While a FileGuard exists, no output may replace an input, whatever their paths and whichever is opened
/// first. The programs create one. The library does not, since its caller may load a model and save over it.
/// The state is global because files are opened in every layer.
class FileGuard {
 public:
  FileGuard();
  FileGuard(const FileGuard&) = delete;
  FileGuard& operator=(const FileGuard&) = delete;
  ~FileGuard();

  // Each does nothing if there is no guard. The first three throw InputError on a clash.

  /// "-" is standard input.
  static void reads(const std::filesystem::path& path);
  static void writes(const std::filesystem::path& path);
  /// Like `writes`, but called before a long job. It also refuses a path that another output uses.
  static void reserve(const std::filesystem::path& path);
  /// Stops tracking the file, so that it may be written again.
  static void release(const std::filesystem::path& path);

 private:
  std::vector<std::filesystem::path> inputs_;
  std::vector<std::filesystem::path> outputs_;
};

/// Whether both lead to one regular file, or would once it is made.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace adlda
