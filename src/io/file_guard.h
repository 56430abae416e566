#pragma once

#include <filesystem>
#include <vector>

namespace adlda {

/// While one exists, no output of the process may replace a file that it reads, whatever the two are called
/// and whichever is opened first. Programs have one. The library has none, since its caller may well load a
/// model and save over it.
///
/// It is a global, because files are opened in every layer, and the question is about the whole
/// process.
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
  /// `writes`, ahead of the long work. It also refuses a path that is another output's.
  static void reserve(const std::filesystem::path& path);
  /// The file is no longer an input or an output: it has been written, or may be.
  static void release(const std::filesystem::path& path);

 private:
  std::vector<std::filesystem::path> inputs_;
  std::vector<std::filesystem::path> outputs_;
};

/// Whether both lead to one regular file, or would once it is made.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace adlda
