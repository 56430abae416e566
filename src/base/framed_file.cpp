#include "base/framed_file.h"

#include <fcntl.h>
#include <fmt/core.h>

#include "base/hash.h"

namespace adlda {
namespace {

constexpr std::size_t header_size = 12;
constexpr std::size_t field_size = sizeof(std::uint64_t);

}  // namespace

FramedWriter::FramedWriter(const std::filesystem::path& path, const FileKind& kind) : file_(path) {
  Bytes header(kind.magic);
  put_fixed(header, kind.version);
  file_.write(header);
  checksum_ = hash_bytes(header);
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
    : file_(path, O_RDONLY), kind_(kind) {
  if (!is_kind(path, kind)) {
    throw InputError(fmt::format("{} is not an adlda {}, or its start is damaged", file_.name(), kind.noun),
                     fmt::format("name a {} that adlda wrote", kind.noun));
  }
  const Bytes header = file_.read_at(0, header_size);
  if (header.size() < header_size) damaged("it is truncated");
  const auto version = ByteReader(std::string_view(header).substr(kind.magic.size())).fixed<std::uint32_t>();
  offset_ = header_size;
  checksum_ = hash_bytes(header);
  if (version <= kind.version) return;

  const std::string later =
      fmt::format("is a {} from a later version of adlda (format {}; this one reads up to {})", kind.noun,
                  version, kind.version);
  try {
    next();  // Its checksum covers the version too.
  } catch (const InputError&) {
    throw InputError(fmt::format("{} is damaged, or {}", file_.name(), later),
                     "use an intact copy, or upgrade adlda");
  }
  throw LaterVersion(fmt::format("{} {}", file_.name(), later), "upgrade adlda");
}

void FramedReader::damaged(std::string_view how) const {
  throw InputError(fmt::format("{} is a damaged {}: {}", file_.name(), kind_.noun, how),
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
