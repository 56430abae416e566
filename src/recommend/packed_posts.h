#pragma once

#include "recommend/posts.h"

namespace adlda {

/// The posts of one candidate or one query, serialized to save memory. An index file stores the same bytes.
class PackedPosts {
 public:
  PackedPosts() = default;
  explicit PackedPosts(const AnalyzedPost& post);

  /// Takes what `bytes` returned.
  explicit PackedPosts(std::string_view bytes) : bytes_(bytes) {}

  void append(const PackedPosts& more) { bytes_ += more.bytes_; }
  bool empty() const { return bytes_.empty(); }
  std::string_view bytes() const { return bytes_; }
  /// The name that all of these posts share.
  std::string_view name() const;
  std::vector<AnalyzedPost> unpack() const;

  void write(Bytes& out) const { put_string(out, bytes_); }
  static PackedPosts read(ByteReader& in) { return PackedPosts(in.string()); }

 private:
  Bytes bytes_;
};

}  // namespace adlda
