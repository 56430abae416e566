#pragma once

#include <deque>

#include "corpus/record_stream.h"
#include "recommend/index/tables.h"
#include "recommend/packed_posts.h"

namespace adlda {

inline auto fields_of(AnalyzedPost& post) {
  auto& [record, name, has_group, author, time, excerpt, is_hidden, known, unknown, leftovers, topics] = post;
  return std::tie(record, name, has_group, author, time, excerpt, is_hidden, known, unknown, leftovers,
                  topics);
}

/// Turns records into posts.
struct PostReader {
  /// Thread-safe.
  AnalyzedPost post_of(const RecordView& record, Tokenizer& tokenizer) const;
  /// Collective. Calls `keep` with each post in order. Returns whether the posts have times.
  bool read(RecordStream& records, Consumers consumers,
            const std::function<void(const AnalyzedPost&)>& keep) const;

  const Analyzer& analyzer;
  std::size_t excerpt_characters = 0;
  std::uint64_t first_number = 0;  // Posts without an id are numbered on from this.
};

/// Collective. The records as an index stores them, on rank 0.
std::vector<StoredPost> read_posts_to_store(RecordStream& records);

/// Posts in a temporary file, to be read back group by group. A post without a group is a group of its own.
class PostGroups {
 public:
  void add(const AnalyzedPost& post);

  std::size_t size() const { return last_.size(); }
  /// A group's posts, in their order. All posts are added before any is read.
  PackedPosts read(std::size_t group);

 private:
  static constexpr std::uint32_t no_post = UINT32_MAX;

  DocumentNumbers numbers_;
  File file_ = File::temporary();
  Bytes unwritten_;
  std::deque<std::uint64_t> starts_{0};  // By post: where it is in the file.
  std::deque<std::uint32_t> previous_;   // By post: the one before it in its group.
  std::deque<std::uint32_t> last_;       // By group.
};

}  // namespace adlda
