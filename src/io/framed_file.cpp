#include "io/framed_file.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <memory>
#include <ostream>

#include "base/hash.h"

namespace adlda {
namespace {

constexpr std::size_t header_size = 12;
constexpr std::size_t field_size = sizeof(std::uint64_t);
constexpr std::uint32_t first_with_sections = 2;

}  // namespace

void put_sections(Bytes& out, const Sections& sections) {
  put_varint(out, sections.size());
  for (const auto& [name, contents] : sections) {
    put_string(out, name);
    put_string(out, contents);
  }
}

Sections read_sections(ByteReader& in) {
  Sections sections;
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::string_view name = in.string();
    sections.emplace(name, in.string());
  }
  return sections;
}

WriteBytes writer_of(AtomicFile& file) { return std::bind_front(&AtomicFile::write, &file); }

WriteBytes writer_of(std::ostream& stream) {
  return [&stream](std::string_view bytes) {
    if (!stream.write(bytes.data(), std::ssize(bytes)))
      throw std::runtime_error("cannot write to the stream");
  };
}

ByteSource source_of(const std::filesystem::path& path, FileGuard& guard) {
  const auto file = std::make_shared<File>(File::input(path, guard));
  std::error_code missing;
  // A folder or a pipe reads as empty, and so is refused for being no stored file.
  const std::uint64_t end = std::filesystem::is_regular_file(path, missing) ? file->size() : 0;
  return {file->name(), [file, end, offset = std::uint64_t{0}](std::size_t size) mutable {
            Bytes bytes = file->read_at(offset, std::min<std::uint64_t>(size, end - offset));
            offset += bytes.size();
            return bytes;
          }};
}

ByteSource source_of(std::istream& stream) {
  if (!stream) throw InputError("cannot read from the stream", "check that it is open");
  const auto read = [&stream](std::size_t size) {
    constexpr std::size_t piece_bytes = 1 << 20;  // `size` may come from a damaged field.
    Bytes bytes;
    while (bytes.size() < size && stream) {
      const std::size_t before = bytes.size();
      bytes.resize(before + std::min(piece_bytes, size - before));
      stream.read(&bytes[before], static_cast<std::streamsize>(bytes.size() - before));
      bytes.resize(before + static_cast<std::size_t>(stream.gcount()));
    }
    if (stream.bad()) throw std::runtime_error("cannot read from the stream");
    return bytes;
  };
  return {.name = "the stream", .read = read, .may_hold_more = true};
}

FramedWriter::FramedWriter(WriteBytes write, const FileKind& kind, const Sections& sections)
    : write_(std::move(write)) {
  Bytes header(kind.magic);
  put_fixed(header, kind.version);
  write_(header);
  checksum_ = hash_bytes(header);
  Bytes frame;
  put_sections(frame, sections);
  put(frame);
}

void FramedWriter::put(std::string_view frame) {
  checksum_ = hash_bytes(frame, checksum_);  // Chained, so that a lost or moved frame shows too.
  Bytes fields;
  put_fixed<std::uint64_t>(fields, frame.size());
  put_fixed(fields, checksum_);
  write_(fields);
  write_(frame);
}

void FramedWriter::write(std::string_view frame) {
  if (!frame.empty()) put(frame);
}

void FramedWriter::write_if_full(Bytes& frame) {
  if (frame.size() < std::size_t{1} << 20) return;
  put(frame);
  frame.clear();
}

bool FramedReader::is_kind(const std::filesystem::path& path, const FileKind& kind) {
  std::error_code missing;
  return std::filesystem::is_regular_file(path, missing) &&
         File(path, O_RDONLY).read_at(0, kind.magic.size()) == kind.magic;
}

FramedReader::FramedReader(ByteSource source, const FileKind& kind)
    : source_(std::move(source)), kind_(kind) {
  const Bytes header = source_.read(header_size);
  if (!header.starts_with(kind.magic)) {
    throw DamagedFile(fmt::format("{} is not an adlda {}, or its start is damaged", name(), kind.noun),
                      "name one that adlda wrote");
  }
  if (header.size() < header_size) damaged("it is truncated");
  version_ = load_fixed<std::uint32_t>(&header[kind.magic.size()]);
  checksum_ = hash_bytes(header);
  check_version();
  if (version_ >= first_with_sections) open_sections();
}

void FramedReader::check_version() {
  if (version_ <= kind_.version) return;
  const std::string novelty =
      fmt::format("format {} of a {}, and this build reads up to {}", version_, kind_.noun, kind_.version);
  try {
    next();  // Its checksum covers the version too.
  } catch (const InputError&) {
    throw DamagedFile(
        fmt::format("{} is damaged, or from a later version of adlda: it has {}", name(), novelty),
        "use an intact copy, or upgrade adlda");
  }
  throw LaterVersion(name(), novelty);
}

void FramedReader::open_sections() {
  const Bytes frame = expect();
  ByteReader in(frame);
  sections_ = read_sections(in);
  for (const auto& [section, contents] : sections_) {
    if (std::ranges::count(kind_.sections, section) == 0)
      throw LaterVersion(name(), "the section " + excerpt(section));
  }
}

void FramedReader::damaged(std::string_view how) const {
  throw DamagedFile(fmt::format("{} is a damaged {}: {}", name(), kind_.noun, how),
                    "use an intact copy, or make it again");
}

std::optional<Bytes> FramedReader::next() {
  if (has_ended_) return std::nullopt;
  const Bytes fields = source_.read(2 * field_size);
  if (fields.size() < 2 * field_size) damaged("it is truncated");
  ByteReader reader(fields);
  const auto size = reader.fixed<std::uint64_t>();
  Bytes frame = source_.read(size);
  if (frame.size() < size) damaged("it is truncated");
  checksum_ = hash_bytes(frame, checksum_);
  if (checksum_ != reader.fixed<std::uint64_t>()) damaged("a checksum does not match");
  has_ended_ = frame.empty();
  if (!has_ended_) return frame;
  if (!source_.may_hold_more && !source_.read(1).empty()) damaged("bytes follow its end");
  return std::nullopt;
}

Bytes FramedReader::expect() {
  std::optional<Bytes> frame = next();
  if (!frame) damaged("it ends early");
  return std::move(*frame);
}

}  // namespace adlda
