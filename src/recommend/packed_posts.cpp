#include "recommend/packed_posts.h"

namespace adlda {
namespace {

// The bits of a post's first byte after its name. The posts in earlier formats of an index have only the
// first.
constexpr std::uint64_t group_bit = 1;
constexpr std::uint64_t author_bit = 2;
constexpr std::uint64_t leftovers_bit = 4;

AnalyzedPost read_post(ByteReader in) {
  AnalyzedPost post;
  post.record = in.varint();
  post.name = in.string();
  const std::uint64_t bits = in.below(2 * leftovers_bit);
  post.has_group = (bits & group_bit) != 0;
  if ((bits & author_bit) != 0) post.author = in.string();
  if ((bits & leftovers_bit) != 0) post.leftovers = in.string();
  if (const std::string_view time = in.string(); !time.empty()) post.time = ByteReader(time).fixed<Instant>();
  post.excerpt = in.string();
  append_terms(in, post.known);
  post.unknown.resize(in.count());
  for (auto& [word, count] : post.unknown) {
    word = in.string();
    count = in.amount();
  }
  post.topics.resize(in.rest().size() / (sizeof(TopicId) + sizeof(float)));
  for (auto& [topic, share] : post.topics) {
    topic = in.fixed<TopicId>();
    share = in.fixed<float>();
  }
  return post;
}

}  // namespace

PackedPosts::PackedPosts(const AnalyzedPost& post) {
  // The post is packed into a scratch buffer first, so that `bytes_` allocates no more memory than it needs.
  thread_local Bytes out;
  out.clear();
  put_varint(out, post.record);
  put_string(out, post.name);
  put_varint(out, (post.has_group ? group_bit : 0) | (post.author.empty() ? 0 : author_bit) |
                      (post.leftovers.empty() ? 0 : leftovers_bit));
  if (!post.author.empty()) put_string(out, post.author);
  if (!post.leftovers.empty()) put_string(out, post.leftovers);
  put_varint(out, post.time ? sizeof(Instant) : 0);
  if (post.time) put_fixed(out, *post.time);
  put_string(out, post.excerpt);
  put_terms(out, post.known);
  put_varint(out, post.unknown.size());
  for (const auto& [word, count] : post.unknown) {
    put_string(out, word);
    put_amount(out, count);
  }
  for (const auto& [topic, share] : post.topics) {
    put_fixed(out, topic);
    put_fixed(out, share);
  }
  put_string(bytes_, out);
}

std::string_view PackedPosts::name() const {
  ByteReader first(ByteReader(bytes_).string());
  first.varint();
  return first.string();
}

std::vector<AnalyzedPost> PackedPosts::unpack() const {
  std::vector<AnalyzedPost> posts;
  for (ByteReader in(bytes_); !in.done();) posts.push_back(read_post(ByteReader(in.string())));
  return posts;
}

}  // namespace adlda
