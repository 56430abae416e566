#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/signals.h"
#include "io/file_guard.h"

namespace adlda {

constexpr std::string_view model_magic = "ADLDAmod";
constexpr std::string_view checkpoint_magic = "ADLDAchk";

/// An open file descriptor whose errors name the file. Nothing is buffered.
class File {
 public:
  /// `flags` as for open(2). Failing to open is an InputError; failing later is not.
  File(const std::filesystem::path& path, int flags, std::string name = {});
  static File standard_output();
  /// Opens an input that the user named, and registers it with `guard`. "-" is standard input.
  static File input(const std::filesystem::path& path, FileGuard& guard);
  /// Duplicates one of this process's descriptors, sharing its offset and mode.
  static File duplicate(int descriptor, std::string name);
  /// A file in TMPDIR that has no name, so that it vanishes however the process ends.
  static File temporary();

  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  const std::string& name() const { return name_; }
  int descriptor() const { return descriptor_; }
  std::uint64_t size() const;
  /// Whether reading now would block, as on an empty pipe.
  bool would_block() const;

  /// Reads what is there, at least one byte; 0 at the end. A stop signal ends the wait for a pipe, with
  /// StoppedOnRequest.
  std::size_t read_some(std::span<char> buffer);
  std::string read_at(std::uint64_t offset, std::size_t size) const;
  void write(std::string_view bytes);
  void sync();

 private:
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  [[noreturn]] void fail(std::string_view verb) const;

  int descriptor_;
  std::string name_;
};

/// Writes to a temporary "draft" file, which `commit` syncs and renames; without `commit`, it is removed. A
/// non-regular file (a named pipe) or a descriptor's path (/dev/stdout) is written directly.
class AtomicFile {
 public:
  /// `magic` starts the new contents. A model, a checkpoint or an index is replaced only by another of its
  /// kind. `guard` must outlive this.
  AtomicFile(const std::filesystem::path& path, FileGuard& guard, std::string_view magic = {});
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  static constexpr std::string_view draft_extension = ".partial";
  /// Checks before a long job that the path can be written, and stops other outputs from using it.
  static void reserve(const std::filesystem::path& path, FileGuard& guard, std::string_view magic = {});

  /// The temporary file, for a library that writes by name. It is empty when writing directly.
  const std::filesystem::path& draft() const { return draft_; }
  void write(std::string_view bytes);
  /// Flushes if writing directly, so that the reader of a pipe sees the output so far.
  void deliver();
  /// Replaces bytes that were written before, for a header that states what follows it.
  void overwrite_start(std::string_view bytes);
  /// Puts everything on the disk, so that `commit` is left with only the renaming.
  void sync();
  void commit();

 private:
  void flush();

  FileGuard& guard_;
  std::filesystem::path named_;
  std::filesystem::path path_;
  std::filesystem::path draft_;  // Empty when writing directly, and after the commit.
  std::optional<RemovedOnSignal> removed_on_signal_;
  File file_;
  std::string buffer_;
};

/// Replaces a file by `text`, as an AtomicFile does.
void write_file(const std::filesystem::path& path, std::string_view text, FileGuard& guard);

}  // namespace adlda
