#include "jobs/post_reading.h"

#include "base/strings.h"

namespace adlda {

AnalyzedPost PostReader::post_of(const RecordView& record, Tokenizer& tokenizer) const {
  AnalyzedPost post = analyze_post(analyzer, record.tokenize(tokenizer));
  post.record = record.document;
  post.has_group = !record.group.empty();
  post.name = record.id.empty() && !post.has_group ? std::to_string(first_number + record.document + 1)
                                                   : record.name();
  post.time = record.time<Instant>();
  if (excerpt_characters > 0)  // A character has at most four bytes.
    post.excerpt = excerpt_of(record.text_or_words(4 * excerpt_characters + 3), excerpt_characters);
  return post;
}

bool PostReader::read(RecordStream& records, Consumers consumers,
                      const std::function<void(const AnalyzedPost&)>& keep) const {
  constexpr std::size_t post_bytes = 4096;  // More than most take, so that a batch adds little to an index.
  std::optional<bool> has_times;
  const auto keep_all = [&](std::span<const AnalyzedPost> posts) {
    for (const AnalyzedPost& post : posts) {
      keep(post);
      if (post.known.empty() && post.unknown.empty()) continue;
      if (has_times && *has_times != post.time.has_value()) {
        throw InputError(
            fmt::format("some records have a time and others none, as record {} and the one before it",
                        post.record + 1),
            fmt::format("give each its {}", opt::time_column));
      }
      has_times = post.time.has_value();
    }
  };
  records.map(post_bytes, std::bind_front(&PostReader::post_of, this), keep_all, consumers);
  return has_times.value_or(false);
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
