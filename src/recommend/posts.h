#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "corpus/record_stream.h"
#include "io/file.h"
#include "model/inferencer.h"
#include "model/topic_model.h"

namespace adlda {

/// A tokenized record with its inferred topics, before IDF weighting. Its strings point into `bytes`.
struct AnalyzedPost {
  explicit AnalyzedPost(std::string_view bytes);

  std::uint64_t record = 0;  // Its number, from 0.
  std::string_view name;     // Its group's, if it has one.
  bool has_group = false;
  std::optional<Instant> time;
  std::string_view excerpt;
  std::vector<Term> known;                                   // By the model's ids.
  std::vector<std::pair<std::string_view, double>> unknown;  // New names often carry a post's subject.
  std::vector<std::pair<TopicId, float>> topics;             // The larger shares.
};

/// Turns records into posts: tokenizes them, and infers their topics.
struct PostReader {
  /// Appends the bytes of the record's AnalyzedPost.
  void put_post(const RecordView& record, Tokenizer& tokenizer, Bytes& out) const;
  /// Collective. Calls `keep` with each post and its bytes. Returns whether the posts have times.
  bool read(RecordStream& records, Consumers consumers,
            const std::function<void(const AnalyzedPost&, std::string_view)>& keep) const;

  const TopicModel& model;
  const Inferencer& inferencer;
  std::size_t excerpt_characters = 0;
  std::uint64_t first_number = 0;  // Posts without an id are numbered on from this.
  /// A post that it holds for is read as one without words, and with `hidden_mark` for its excerpt.
  std::function<bool(const RecordView&, Tokenizer&)> hides{};
  static constexpr std::string_view hidden_mark{"\0", 1};
};

/// Posts in a temporary file, to be read back group by group. A post without a group is one of its own.
class PostGroups {
 public:
  void add(const AnalyzedPost& post, std::string_view bytes);

  std::size_t size() const { return last_.size(); }
  /// The bytes of a group's posts, each by `put_string`, in their order. All are added before any is read.
  Bytes read(std::size_t group);

 private:
  static constexpr std::uint32_t no_post = UINT32_MAX;

  DocumentNumbers numbers_;
  File file_ = File::temporary();
  Bytes unwritten_;
  std::deque<std::uint64_t> starts_{0};  // By post,
  std::deque<std::uint32_t> previous_;   // and the one before it in its group.
  std::deque<std::uint32_t> last_;       // By group.
};

/// Decodes posts that were each written by `put_string`.
std::vector<AnalyzedPost> posts_in(std::string_view bytes);

}  // namespace adlda
