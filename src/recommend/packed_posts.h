#pragma once

#include "recommend/posts.h"

namespace adlda {

/// The posts of one candidate or one query, serialized to save memory. An index file stores the same bytes.
class PackedPosts {
 public:
  PackedPosts() = default;
  explicit PackedPosts(const AnalyzedPost& post);

  void append(const PackedPosts& more) { bytes_ += more.bytes_; }
  bool empty() const { return bytes_.empty(); }
  std::size_t num_bytes() const { return bytes_.size(); }
  /// The name that all of these posts share.
  std::string_view name() const;
  std::vector<AnalyzedPost> unpack() const;

  void write(Bytes& out) const { put_string(out, bytes_); }
  static PackedPosts read(ByteReader& in);

 private:
  Bytes bytes_;
};

/// Posts that are to be added to a Recommender together. They are kept packed, since there may be millions.
struct PostBatch {
  struct Entry {
    static Entry of(const AnalyzedPost& post) { return {PackedPosts(post), post.has_group, post.is_hidden}; }

    PackedPosts post;
    bool has_group = false;
    bool is_hidden = false;
  };

  std::vector<Entry> entries;
};

}  // namespace adlda
