#pragma once

#include <filesystem>
#include <mutex>
#include <vector>

namespace adlda {

/// Stops any output of one job from replacing one of its inputs, whatever their paths and whichever is opened
/// first. Files cannot be opened without one. Thread-safe, since the threads that read ahead open their own.
class FileGuard {
 public:
  /// For a program, whose standard output may have been redirected to one of its inputs.
  void writes_standard_output() { has_standard_output_ = true; }

  // The next three throw InputError on a clash.

  /// "-" is standard input.
  void reads(const std::filesystem::path& path);
  void writes(const std::filesystem::path& path);
  /// Like `writes`, but called before a long job. It also refuses a path that another output uses.
  void reserve(const std::filesystem::path& path);
  /// Stops tracking the file, so that it may be written again.
  void release(const std::filesystem::path& path);

 private:
  std::mutex mutex_;
  bool has_standard_output_ = false;
  std::vector<std::filesystem::path> inputs_;
  std::vector<std::filesystem::path> outputs_;
};

/// Whether both lead to one regular file, or would once it is made.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

}  // namespace adlda
