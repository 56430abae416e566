#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace adlda {

/// A decoder that calls one compression format's own library. libarchive is not used, because it skips gzip's
/// checksum, ends silently at a damaged later bzip2 stream, and rejects zstd's long windows.
class Codec {
 public:
  enum class Status { more, stream_ended, damaged };

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  /// Decodes from `input` into `output` and advances both. Empty input means end of file. After one stream
  /// ends it accepts another, as in the output of `cat a.gz b.gz`.
  virtual Status decode(std::string_view& input, std::span<char>& output) = 0;
};

/// The codec for a file that starts with `head`; null if that is not gzip, zstd, bzip2 or xz.
std::unique_ptr<Codec> codec_for(std::string_view head);

}  // namespace adlda
