#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "base/file.h"

// The container of models, checkpoints and prepared corpora; docs/files.md gives the layout. A frame is
// checked before anything in it is believed, so damage can cause neither a misread nor a huge allocation.
namespace adlda {

struct FileKind {
  std::string_view magic;  // Eight bytes.
  std::string_view noun;
  std::uint32_t version;  // The one that is written. Earlier ones are read.
};

/// A file that may well be intact, but is in a format newer than this build.
class LaterVersion : public InputError {
 public:
  using InputError::InputError;
};

class FramedWriter {
 public:
  FramedWriter(const std::filesystem::path& path, const FileKind& kind);

  /// Empty frames are left out: one marks the end.
  void write(std::string_view frame);
  /// Writes and clears `frame` once it has about a megabyte.
  void write_if_full(Bytes& frame);
  /// Ends the file. It still has to be committed.
  AtomicFile& finish();

 private:
  void put(std::string_view frame);

  AtomicFile file_;
  std::uint64_t checksum_;
};

class FramedReader {
 public:
  FramedReader(const std::filesystem::path& path, const FileKind& kind);
  static bool is_kind(const std::filesystem::path& path, const FileKind& kind);

  /// The next frame, or nothing at the end.
  std::optional<Bytes> next();
  /// The next frame, which must be there.
  Bytes expect();
  [[noreturn]] void damaged(std::string_view how) const;

 private:
  File file_;
  FileKind kind_;
  std::uint64_t offset_ = 0;
  std::uint64_t checksum_ = 0;
};

}  // namespace adlda
