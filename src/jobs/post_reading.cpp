#include "jobs/post_reading.h"

#include "base/plain_id.h"
#include "base/strings.h"
#include "recommend/index/stored_posts.h"

namespace adlda {

auto fields_of(StoredPost& post) {
  auto& [id, group, time, author, text, words] = post;
  return std::tie(id, group, time, author, text, words);
}

namespace {

/// More than most posts take, so that a batch adds little to an index.
constexpr std::size_t read_post_bytes = 4096;

/// Refuses an input in which only some posts have a time.
class TimeCheck {
 public:
  void see(bool has_time, std::uint64_t record) {
    if (has_times_.value_or(has_time) != has_time) {
      throw InputError(
          fmt::format("some records have a time and others none, as record {} and the one before it",
                      record + 1),
          fmt::format("give each its {}", opt::time_column));
    }
    has_times_ = has_time;
  }
  bool has_times() const { return has_times_.value_or(false); }

 private:
  std::optional<bool> has_times_;
};

StoredPost stored_post_of(const RecordView& record, Tokenizer& tokenizer) {
  StoredPost post{std::string(record.id), std::string(record.group), record.time<Instant>(),
                  std::string(record.author)};
  // Within a group, an id only tells which post a later one replaces. The group's own id tells nothing.
  if (!post.group.empty()) post.id = post.id == post.group ? "" : plain_id(post.id);
  std::vector<Token> words = record.counted_words();
  if (words.empty()) {
    set_content(post, record.text);
    return post;
  }
  if (!record.text.empty()) {
    for (const std::string_view word : tokenizer.tokens(record.text)) words.push_back({word, 1});
  }
  constexpr std::size_t shown_bytes = 4096;
  set_content(post, record.text_or_words(shown_bytes), words);
  return post;
}

}  // namespace

std::vector<StoredPost> read_posts_to_store(RecordStream& records) {
  std::vector<StoredPost> posts;
  TimeCheck times;
  records.map(
      read_post_bytes, stored_post_of,
      [&](std::span<StoredPost> batch) {
        for (StoredPost& post : batch) {
          if (!post.text.empty()) times.see(post.time.has_value(), posts.size());
          posts.push_back(std::move(post));
        }
      },
      Consumers::root_meanwhile);
  return posts;
}

AnalyzedPost PostReader::post_of(const RecordView& record, Tokenizer& tokenizer) const {
  AnalyzedPost post = analyze_post(analyzer, record.tokenize(tokenizer));
  post.record = record.document;
  post.has_group = !record.group.empty();
  post.name = record.id.empty() && !post.has_group ? std::to_string(first_number + record.document + 1)
                                                   : record.name();
  post.author = record.author;
  post.time = record.time<Instant>();
  if (excerpt_characters > 0)  // A character has at most four bytes.
    post.excerpt = excerpt_of(record.text_or_words(4 * excerpt_characters + 3), excerpt_characters);
  return post;
}

bool PostReader::read(RecordStream& records, Consumers consumers,
                      const std::function<void(const AnalyzedPost&)>& keep) const {
  TimeCheck times;
  const auto keep_all = [&](std::span<const AnalyzedPost> posts) {
    for (const AnalyzedPost& post : posts) {
      keep(post);
      if (!post.known.empty() || !post.unknown.empty()) times.see(post.time.has_value(), post.record);
    }
  };
  records.map(read_post_bytes, std::bind_front(&PostReader::post_of, this), keep_all, consumers);
  return times.has_times();
}

void PostGroups::add(const AnalyzedPost& post) {
  constexpr std::size_t max_posts = 4'000'000'000;
  if (previous_.size() == max_posts)
    throw InputError(fmt::format("there are more posts than the limit of {}", with_commas(max_posts)),
                     "split them");
  const std::uint64_t group = numbers_.of(post.has_group ? std::string_view(post.name) : "");
  if (group == last_.size()) last_.push_back(no_post);
  previous_.push_back(std::exchange(last_[group], static_cast<std::uint32_t>(previous_.size())));
  const std::size_t before = unwritten_.size();
  PackedPosts(post).write(unwritten_);
  starts_.push_back(starts_.back() + unwritten_.size() - before);
  if (unwritten_.size() > 1 << 20) file_.write(std::exchange(unwritten_, {}));
}

PackedPosts PostGroups::read(std::size_t group) {
  if (!unwritten_.empty()) file_.write(std::exchange(unwritten_, {}));
  std::vector<std::uint32_t> numbers;
  for (std::uint32_t post = last_[group]; post != no_post; post = previous_[post]) numbers.push_back(post);
  std::ranges::reverse(numbers);
  PackedPosts posts;
  for (const std::uint32_t post : numbers)
    posts.append(decoded_as<PackedPosts>(file_.read_at(starts_[post], starts_[post + 1] - starts_[post])));
  return posts;
}

}  // namespace adlda
