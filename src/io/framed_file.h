#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <iosfwd>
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

using WriteBytes = std::function<void(std::string_view bytes)>;
/// What is given must outlive the result.
WriteBytes writer_of(AtomicFile& file);
WriteBytes writer_of(std::ostream& stream);

/// A file or a stream that is read from its start.
struct ByteSource {
  std::string name;
  /// The next `size` bytes, or fewer at the end. It allocates little more than it finds.
  std::function<Bytes(std::size_t size)> read;
  bool may_hold_more = false;  // Whether other data may follow the last frame.
};
ByteSource source_of(const std::filesystem::path& path, FileGuard& guard);
/// `stream` must outlive the result.
ByteSource source_of(std::istream& stream);

class FramedWriter {
 public:
  FramedWriter(WriteBytes write, const FileKind& kind, const Sections& sections);

  /// Skips an empty frame, because that is the end marker.
  void write(std::string_view frame);
  /// Writes and clears `frame` once it has about a megabyte.
  void write_if_full(Bytes& frame);
  /// Writes the end marker.
  void finish() { put({}); }

 private:
  void put(std::string_view frame);

  WriteBytes write_;
  std::uint64_t checksum_;
};

class FramedReader {
 public:
  /// Throws LaterVersion for a version or a section that `kind` does not have.
  FramedReader(ByteSource source, const FileKind& kind);
  static bool is_kind(const std::filesystem::path& path, const FileKind& kind);

  const std::string& name() const { return source_.name; }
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

  ByteSource source_;
  FileKind kind_;
  std::uint32_t version_ = 0;
  Sections sections_;
  std::uint64_t checksum_ = 0;
  bool has_ended_ = false;
};

}  // namespace adlda
