#include "recommend/posts.h"

#include "base/private_data.h"
#include "base/strings.h"
#include "base/unicode.h"

namespace adlda {
namespace {

/// Smaller topic shares come mostly from the prior, and are dropped.
constexpr double least_post_share = 0.02;
/// The approximate size of a post. It limits a batch, so that reading takes little memory beside the index.
constexpr std::size_t post_bytes = 2048;
constexpr std::size_t max_posts = 4'000'000'000;

std::string excerpt_of(const RecordView& record, std::size_t characters) {
  if (characters == 0) return "";
  std::string words;
  record.for_each_count([&](std::string_view word, double) {
    if (words.size() / 4 <= characters) words.append(word) += ' ';
  });
  // What is private must be seen whole, before the cut.
  constexpr std::size_t margin = 400;
  const std::string whole =
      without_private(shortened(record.text.empty() ? words : record.text, 4 * characters + margin));
  const std::string_view text = whole;
  std::size_t end = 0;
  for (; characters > 0 && end < text.size(); --characters) end += first_character(text.substr(end)).size;
  return end == 0 ? "" : shortened(text, end);
}

}  // namespace

AnalyzedPost::AnalyzedPost(std::string_view bytes) {
  ByteReader in(bytes);
  record = in.varint();
  name = in.string();
  has_group = in.fixed<bool>();
  if (const std::string_view stored = in.string(); !stored.empty()) time = load_fixed<Instant>(stored.data());
  excerpt = in.string();
  append_terms(in, known);
  unknown.resize(in.varint());
  for (auto& [word, count] : unknown) {
    word = in.string();
    count = in.amount();
  }
  while (!in.done()) {
    const auto topic = in.fixed<TopicId>();
    topics.emplace_back(topic, in.fixed<float>());
  }
}

void PostReader::put_post(const RecordView& record, Tokenizer& tokenizer, Bytes& out) const {
  put_varint(out, record.document);
  put_string(out, record.id.empty() && record.group.empty()
                      ? std::to_string(first_number + record.document + 1)
                      : record.name());
  put_fixed(out, !record.group.empty());
  put_string(out, record.time_bytes);
  const bool is_hidden = hides && hides(record, tokenizer);
  put_string(out, is_hidden ? std::string(hidden_mark) : excerpt_of(record, excerpt_characters));

  std::vector<Term> known;
  Bytes unknown;
  std::size_t num_unknown = 0;
  record.for_each_word(tokenizer, [&](std::string_view word, double count) {
    if (is_hidden) return;
    if (const auto id = model.lexicon.words.find(word)) return known.push_back({*id, count});
    put_string(unknown, word);
    put_amount(unknown, count);
    ++num_unknown;
  });
  collect(known);
  put_terms(out, known);
  put_varint(out, num_unknown);
  out += unknown;
  if (known.empty()) return;

  check_length(total_weight(known));
  apply_weighting(known, model.text.weighting, model.lexicon);
  std::vector<double> shares(model.num_topics());
  inferencer.infer(known, shares);
  inferencer.to_shares(shares, model.priors);
  const double least = std::min(least_post_share, std::ranges::max(shares));
  for (std::size_t topic = 0; topic < shares.size(); ++topic) {
    if (shares[topic] < least) continue;
    put_fixed(out, topic_at(topic));
    put_fixed(out, static_cast<float>(shares[topic]));
  }
}

bool PostReader::read(RecordStream& records, Consumers consumers,
                      const std::function<void(const AnalyzedPost&, std::string_view)>& keep) const {
  std::optional<bool> has_times;
  records.map_bytes(
      post_bytes, std::bind_front(&PostReader::put_post, this),
      [&](std::span<const std::string_view> results) {
        for (const std::string_view bytes : results) {
          const AnalyzedPost post(bytes);
          keep(post, bytes);
          if (post.known.empty() && post.unknown.empty()) continue;
          if (std::exchange(has_times, post.time.has_value()) != !post.time) continue;
          throw InputError(
              fmt::format("some records have a time and others none, as record {} and the one before it",
                          post.record + 1),
              fmt::format("give each its {}", opt::time_column));
        }
      },
      consumers);
  return has_times.value_or(false);
}

void PostGroups::add(const AnalyzedPost& post, std::string_view bytes) {
  if (previous_.size() == max_posts)
    throw InputError(fmt::format("there are more posts than the limit of {}", with_commas(max_posts)),
                     "split them");
  const std::uint64_t group = numbers_.of(post.has_group ? post.name : "");
  if (group == last_.size()) last_.push_back(no_post);
  previous_.push_back(std::exchange(last_[group], static_cast<std::uint32_t>(previous_.size())));
  const std::size_t before = unwritten_.size();
  put_string(unwritten_, bytes);
  starts_.push_back(starts_.back() + unwritten_.size() - before);
  if (unwritten_.size() > 1 << 20) file_.write(std::exchange(unwritten_, {}));
}

Bytes PostGroups::read(std::size_t group) {
  if (!unwritten_.empty()) file_.write(std::exchange(unwritten_, {}));
  std::vector<std::uint32_t> posts;
  for (std::uint32_t post = last_[group]; post != no_post; post = previous_[post]) posts.push_back(post);
  std::ranges::reverse(posts);
  Bytes bytes;
  for (const std::uint32_t post : posts)
    bytes += file_.read_at(starts_[post], starts_[post + 1] - starts_[post]);
  return bytes;
}

std::vector<AnalyzedPost> posts_in(std::string_view bytes) {
  std::vector<AnalyzedPost> posts;
  for (ByteReader in(bytes); !in.done();) posts.emplace_back(in.string());
  return posts;
}

}  // namespace adlda
