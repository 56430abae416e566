#include "io/codecs.h"

#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <new>

namespace adlda {
namespace {

/// Runs `step` on a zlib, bzip2 or xz stream. All three name their buffer fields alike.
template <class Stream, class Step>
auto run_stream(Stream& stream, std::string_view& input, std::span<char>& output, Step step) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(input.data()));
  stream.avail_in = input.size();
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(output.data());
  stream.avail_out = output.size();
  const auto result = step();
  input.remove_prefix(input.size() - stream.avail_in);
  output = output.last(stream.avail_out);
  return result;
}

class GzipCodec final : public Codec {
 public:
  GzipCodec() {
    if (inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~GzipCodec() override { inflateEnd(&stream_); }

  Status decode(std::string_view& input, std::span<char>& output) override {
    const int result = run_stream(stream_, input, output, [&] { return inflate(&stream_, Z_NO_FLUSH); });
    if (result != Z_STREAM_END)
      return result == Z_OK || result == Z_BUF_ERROR ? Status::more : Status::damaged;
    inflateReset(&stream_);
    return Status::stream_ended;
  }

 private:
  z_stream stream_{};
};

class Bzip2Codec final : public Codec {
 public:
  Bzip2Codec() { start(); }
  ~Bzip2Codec() override { BZ2_bzDecompressEnd(&stream_); }

  Status decode(std::string_view& input, std::span<char>& output) override {
    const int result = run_stream(stream_, input, output, [&] { return BZ2_bzDecompress(&stream_); });
    if (result != BZ_STREAM_END) return result == BZ_OK ? Status::more : Status::damaged;
    BZ2_bzDecompressEnd(&stream_);
    start();
    return Status::stream_ended;
  }

 private:
  void start() {
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  bz_stream stream_{};
};

/// liblzma handles concatenated streams and their padding itself, so it reports only the end of the last.
class XzCodec final : public Codec {
 public:
  XzCodec() {
    if (lzma_stream_decoder(&stream_, UINT64_MAX, LZMA_CONCATENATED) != LZMA_OK) throw std::bad_alloc();
  }
  ~XzCodec() override { lzma_end(&stream_); }

  Status decode(std::string_view& input, std::span<char>& output) override {
    const lzma_action action = input.empty() ? LZMA_FINISH : LZMA_RUN;
    const lzma_ret result = run_stream(stream_, input, output, [&] { return lzma_code(&stream_, action); });
    if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
    return result == LZMA_STREAM_END ? Status::stream_ended
           : result == LZMA_OK       ? Status::more
                                     : Status::damaged;
  }

 private:
  lzma_stream stream_{};
};

class ZstdCodec final : public Codec {
 public:
  ZstdCodec() {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }

  Status decode(std::string_view& input, std::span<char>& output) override {
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output.data(), output.size(), 0};
    const std::size_t result = ZSTD_decompressStream(context_.get(), &out, &in);
    input.remove_prefix(in.pos);
    output = output.subspan(out.pos);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
    return ZSTD_isError(result) != 0 ? Status::damaged : result == 0 ? Status::stream_ended : Status::more;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

std::unique_ptr<Codec> codec_for(std::string_view head) {
  if (head.starts_with("\x1F\x8B")) return std::make_unique<GzipCodec>();
  const bool is_skippable_frame =
      head.size() > 3 && (head[0] & 0xF0) == 0x50 && head.substr(1, 3) == "*M\x18";
  if (head.starts_with("\x28\xB5\x2F\xFD") || is_skippable_frame) return std::make_unique<ZstdCodec>();
  if (head.starts_with("\3757zXZ")) return std::make_unique<XzCodec>();
  // Text may start with "BZh", so the magic number of a block or of the stream's end must follow.
  if (head.starts_with("BZh") && (head.find("1AY&SY") == 4 || head.find("\x17rE8P") == 4))
    return std::make_unique<Bzip2Codec>();
  return nullptr;
}

}  // namespace adlda
