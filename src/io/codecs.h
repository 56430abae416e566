#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace adlda {

/// The decoder of one compressed format, from its own library. libarchive's filters would not do: they skip
/// gzip's checksum, take a damaged later stream of bzip2 for the end, and refuse zstd's long windows.
class Codec {
 public:
  enum class Status { more, stream_ended, damaged };

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  /// Takes from the front of `input` and fills the front of `output`, and moves both on. An empty input says
  /// that the file has ended. After the end of a stream it is ready for another, as `cat a.gz b.gz` makes.
  virtual Status decode(std::string_view& input, std::span<char>& output) = 0;
};

/// The codec for a file that starts with `head`; null if that is not gzip, zstd, bzip2 or xz.
std::unique_ptr<Codec> codec_for(std::string_view head);

}  // namespace adlda
