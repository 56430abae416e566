#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "io/file.h"

// The container format of models, checkpoints and prepared corpora; docs/files.md gives the layout. A frame's
// checksum is verified before it is parsed, so damage causes neither a misread nor a huge allocation.
namespace adlda {

/// Optional named parts of a file. A new feature adds a section instead of a new format version.
using Sections = std::map<std::string, Bytes, std::less<>>;
void put_sections(Bytes& out, const Sections& sections);
Sections read_sections(ByteReader& in);

struct FileKind {
  std::string_view magic;  // Eight bytes.
  std::string_view noun;
  std::uint32_t version;                         // The one that is written. Earlier ones are read.
  std::span<const std::string_view> sections{};  // Those that this build understands.
};

class FramedWriter {
 public:
  FramedWriter(const std::filesystem::path& path, const FileKind& kind, const Sections& sections);

  /// Skips an empty frame, because that is the end marker.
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
  /// Throws LaterVersion for a version or a section that `kind` does not have.
  FramedReader(const std::filesystem::path& path, const FileKind& kind);
  static bool is_kind(const std::filesystem::path& path, const FileKind& kind);

  const std::string& name() const { return file_.name(); }
  std::uint32_t version() const { return version_; }
  /// Version 1 has none.
  const Sections& sections() const { return sections_; }

  /// The next frame, or nothing at the end.
  std::optional<Bytes> next();
  /// The next frame, which must be there.
  Bytes expect();
  [[noreturn]] void damaged(std::string_view how) const;

 private:
  void check_version();
  void open_sections();

  File file_;
  FileKind kind_;
  std::uint32_t version_ = 0;
  Sections sections_;
  std::uint64_t offset_ = 0;
  std::uint64_t checksum_ = 0;
};

}  // namespace adlda
