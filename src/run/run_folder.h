#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "base/errors.h"
#include "io/file.h"
#include "io/own_files.h"

namespace adlda {

/// A run's output folder, which one process at a time owns. Only rank 0 has one.
///
/// The owner holds an flock on the lock file, which the kernel drops when it dies. To take over from a live
/// owner is to replace that file; the old one notices before its next write, and stops. Where the file system
/// has no locks, the process that the file names is taken for the owner until it is seen to be dead.
class RunFolder {
 public:
  RunFolder(std::filesystem::path path, bool resume, bool take_over, FileGuard& guard, Messages& messages);
  RunFolder(const RunFolder&) = delete;
  RunFolder& operator=(const RunFolder&) = delete;
  ~RunFolder();

  const std::filesystem::path& path() const { return path_; }
  FileGuard& guard() const { return guard_; }
  std::filesystem::path model_path() const;
  std::filesystem::path checkpoint_path(std::uint64_t sweep) const;
  /// The newest first.
  std::vector<std::filesystem::path> checkpoints() const;

  /// Throws if the folder has been taken over.
  void check_owner() const;
  /// Gives a finished file its name, if this process is still the owner.
  void commit(AtomicFile& file) const;

 private:
  void lock(bool take_over, Messages& messages);
  bool try_lock(bool take_over, Messages& messages);
  void release();
  bool is_owner() const;
  void check_contents(bool resume) const;

  std::filesystem::path path_;
  FileGuard& guard_;
  bool created_ = false;
  std::optional<File> lock_;
};

}  // namespace adlda
