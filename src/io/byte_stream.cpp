#include "io/byte_stream.h"

#include <utility>
#include <vector>

#include "base/errors.h"
#include "io/codecs.h"

namespace adlda {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{256} << 10;

class PlainStream final : public ByteStream {
 public:
  /// Reads enough to recognize a magic number, which a pipe may deliver byte by byte. It stops at a newline,
  /// which no magic number has, so that a short line is not held up.
  explicit PlainStream(File& file) : file_(file), first_(read()) {
    constexpr std::size_t longest_magic = 16;
    while (!first_.empty() && first_.size() < longest_magic && first_.find('\n') == std::string_view::npos) {
      const std::size_t more = file_.read_some(std::span(buffer_).subspan(first_.size()));
      if (more == 0) break;
      first_ = {buffer_.data(), first_.size() + more};
    }
  }

  std::string_view peek() const { return first_; }
  std::string_view next() override { return first_.empty() ? read() : std::exchange(first_, {}); }

 private:
  std::string_view read() { return {buffer_.data(), file_.read_some(buffer_)}; }

  File& file_;
  std::vector<char> buffer_ = std::vector<char>(chunk_bytes);
  std::string_view first_;
};

class DecompressedStream final : public ByteStream {
 public:
  DecompressedStream(std::unique_ptr<ByteStream> source, std::unique_ptr<Codec> codec, std::string name)
      : source_(std::move(source)), codec_(std::move(codec)), name_(std::move(name)) {}

  std::string_view next() override {
    std::span<char> room(buffer_);
    while (room.size() == chunk_bytes) {
      if (input_.empty() && !source_ended_) source_ended_ = (input_ = source_->next()).empty();
      if (source_ended_ && status_ == Codec::Status::stream_ended) break;
      if (status_ == Codec::Status::stream_ended) {  // Tapes and block devices pad with zeros.
        input_.remove_prefix(std::min(input_.size(), input_.find_first_not_of('\0')));
        if (input_.empty()) continue;
      }
      status_ = codec_->decode(input_, room);
      if (status_ == Codec::Status::damaged ||
          (status_ == Codec::Status::more && source_ended_ && room.size() == chunk_bytes))
        throw InputError(name_ + ": the compressed data is truncated or corrupt",
                         "copy or compress the file again");
    }
    return {buffer_.data(), chunk_bytes - room.size()};
  }

 private:
  std::unique_ptr<ByteStream> source_;
  std::unique_ptr<Codec> codec_;
  std::string name_;
  std::string_view input_;
  bool source_ended_ = false;
  Codec::Status status_ = Codec::Status::more;
  std::vector<char> buffer_ = std::vector<char>(chunk_bytes);
};

}  // namespace

std::unique_ptr<ByteStream> decompressed(File& file) {
  auto plain = std::make_unique<PlainStream>(file);
  const std::string_view head = plain->peek();
  if (auto codec = codec_for(head))
    return std::make_unique<DecompressedStream>(std::move(plain), std::move(codec), file.name());
  return plain;
}

}  // namespace adlda
