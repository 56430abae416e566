#include "corpus/byte_stream.h"

#define ZLIB_CONST
#include <archive.h>
#include <fmt/core.h>
#include <zlib.h>

#include <utility>
#include <vector>

#include "base/errors.h"

namespace adlda {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{256} << 10;

class PlainStream final : public ByteStream {
 public:
  explicit PlainStream(File& file) : file_(file), first_(read()) {}

  std::string_view peek() const { return first_; }
  std::string_view next() override { return first_.empty() ? read() : std::exchange(first_, {}); }

  [[noreturn]] void damaged(const char* reason) const {
    throw InputError(fmt::format("{}: the compressed data is truncated or corrupt ({})", file_.name(),
                                 reason == nullptr ? "it ends early" : reason),
                     "copy or compress the file again");
  }

 private:
  std::string_view read() { return {buffer_.data(), file_.read_some(buffer_)}; }

  File& file_;
  std::vector<char> buffer_ = std::vector<char>(chunk_bytes);
  std::string_view first_;
};

/// zlib rather than libarchive, whose gzip filter does not verify the checksum.
class GzipStream final : public ByteStream {
 public:
  explicit GzipStream(std::unique_ptr<PlainStream> source) : source_(std::move(source)) {
    if (inflateInit2(&zlib_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  GzipStream(const GzipStream&) = delete;
  GzipStream& operator=(const GzipStream&) = delete;
  ~GzipStream() override { inflateEnd(&zlib_); }

  std::string_view next() override {
    zlib_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
    zlib_.avail_out = chunk_bytes;
    while (zlib_.avail_out == chunk_bytes) {
      if (zlib_.avail_in == 0) {
        const std::string_view input = source_->next();
        if (input.empty() && member_ended_) break;
        zlib_.next_in = reinterpret_cast<const Bytef*>(input.data());
        zlib_.avail_in = static_cast<uInt>(input.size());
      }
      const int status = inflate(&zlib_, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END) source_->damaged(zlib_.msg);
      member_ended_ = status == Z_STREAM_END;
      if (member_ended_) inflateReset(&zlib_);  // Another may follow, as after `cat a.gz b.gz`.
    }
    return {buffer_.data(), chunk_bytes - zlib_.avail_out};
  }

 private:
  std::unique_ptr<PlainStream> source_;
  z_stream zlib_{};
  bool member_ended_ = false;
  std::vector<char> buffer_ = std::vector<char>(chunk_bytes);
};

class ArchiveStream final : public ByteStream {
 public:
  ArchiveStream(std::unique_ptr<PlainStream> source, int filter) : source_(std::move(source)) {
    archive_read_support_filter_by_code(archive_.get(), filter);
    archive_read_support_format_raw(archive_.get());
    archive_read_support_format_empty(archive_.get());
    archive_entry* entry = nullptr;
    int status = archive_read_open(archive_.get(), source_.get(), nullptr, supply, nullptr);
    if (status == ARCHIVE_OK) status = archive_read_next_header(archive_.get(), &entry);
    empty_ = status == ARCHIVE_EOF;
    if ((status != ARCHIVE_OK && !empty_) || archive_filter_code(archive_.get(), 0) != filter) fail();
  }

  std::string_view next() override {
    const la_ssize_t size = empty_ ? 0 : archive_read_data(archive_.get(), buffer_.data(), chunk_bytes);
    if (size < 0) fail();
    return {buffer_.data(), static_cast<std::size_t>(size)};
  }

 private:
  static la_ssize_t supply(archive* /*archive*/, void* source, const void** data) {
    try {
      const std::string_view bytes = static_cast<PlainStream*>(source)->next();
      *data = bytes.data();
      return static_cast<la_ssize_t>(bytes.size());
    } catch (const std::exception&) {  // It must not unwind through C.
      return ARCHIVE_FATAL;
    }
  }
  [[noreturn]] void fail() const { source_->damaged(archive_error_string(archive_.get())); }

  std::unique_ptr<PlainStream> source_;
  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  bool empty_ = false;
  std::vector<char> buffer_ = std::vector<char>(chunk_bytes);
};

}  // namespace

std::unique_ptr<ByteStream> decompressed(File& file) {
  auto plain = std::make_unique<PlainStream>(file);
  const std::string_view head = plain->peek();
  const auto through = [&](int filter) { return std::make_unique<ArchiveStream>(std::move(plain), filter); };
  if (head.starts_with("\x1F\x8B")) return std::make_unique<GzipStream>(std::move(plain));
  if (head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("P*M\x18"))
    return through(ARCHIVE_FILTER_ZSTD);
  if (head.starts_with("\3757zXZ")) return through(ARCHIVE_FILTER_XZ);
  if (head.starts_with("BZh") && (head.find("1AY&SY") == 4 || head.find("\x17rE8P") == 4)) {
    return through(ARCHIVE_FILTER_BZIP2);
  }
  if (head.starts_with("PK\x03\x04") || head.starts_with("\xD0\xCF\x11\xE0")) {
    throw InputError(file.name() + " is a workbook or a zip archive", "save it as CSV, or unpack it");
  }
  return plain;
}

}  // namespace adlda
