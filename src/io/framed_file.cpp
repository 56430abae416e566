#include "io/framed_file.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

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

FramedWriter::FramedWriter(const std::filesystem::path& path, const FileKind& kind, const Sections& sections)
    : file_(path, kind.magic) {
  Bytes header(kind.magic);
  put_fixed(header, kind.version);
  file_.write(header);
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
  file_.write(fields);
  file_.write(frame);
}

void FramedWriter::write(std::string_view frame) {
  if (!frame.empty()) put(frame);
}

void FramedWriter::write_if_full(Bytes& frame) {
  if (frame.size() < std::size_t{1} << 20) return;
  put(frame);
  frame.clear();
}

AtomicFile& FramedWriter::finish() {
  put({});
  file_.sync();
  return file_;
}

bool FramedReader::is_kind(const std::filesystem::path& path, const FileKind& kind) {
  std::error_code missing;
  return std::filesystem::is_regular_file(path, missing) &&
         File(path, O_RDONLY).read_at(0, kind.magic.size()) == kind.magic;
}

FramedReader::FramedReader(const std::filesystem::path& path, const FileKind& kind)
    : file_(File::input(path)), kind_(kind) {
  if (!is_kind(path, kind)) {
    throw DamagedFile(fmt::format("{} is not an adlda {}, or its start is damaged", file_.name(), kind.noun),
                      fmt::format("name a {} that adlda wrote", kind.noun));
  }
  const Bytes header = file_.read_at(0, header_size);
  if (header.size() < header_size) damaged("it is truncated");
  version_ = load_fixed<std::uint32_t>(&header[kind.magic.size()]);
  offset_ = header_size;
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
  throw DamagedFile(fmt::format("{} is a damaged {}: {}", file_.name(), kind_.noun, how),
                    "use an intact copy, or make it again");
}

std::optional<Bytes> FramedReader::next() {
  const Bytes fields = file_.read_at(offset_, 2 * field_size);
  if (fields.size() < 2 * field_size) damaged("it is truncated");
  ByteReader reader(fields);
  const auto size = reader.fixed<std::uint64_t>();
  const std::uint64_t left = file_.size() - offset_ - fields.size();
  if (size > left) damaged("it is truncated");
  Bytes frame = file_.read_at(offset_ + fields.size(), size);
  if (hash_bytes(frame, checksum_) != reader.fixed<std::uint64_t>()) damaged("a checksum does not match");
  if (frame.empty()) {
    if (left > 0) damaged("bytes follow its end");
    return std::nullopt;
  }
  checksum_ = hash_bytes(frame, checksum_);
  offset_ += fields.size() + size;
  return frame;
}

Bytes FramedReader::expect() {
  std::optional<Bytes> frame = next();
  if (!frame) damaged("it ends early");
  return std::move(*frame);
}

}  // namespace adlda
