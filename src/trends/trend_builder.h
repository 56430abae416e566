#pragma once

#include "io/spool.h"
#include "trends/history.h"

namespace adlda {

/// A post is quoted by at most so many bytes.
constexpr std::size_t quoted_bytes = 420;
/// The start of a post as it is shown, with private data masked.
std::string quotation_of(std::string_view text);

struct DatedPost {
  std::string id;
  LocalTime time;
  std::uint32_t hash;  // Equal for equal posts, so that a post that is given again can be recognized.
  std::string_view text;
  std::string_view quoted;  // The text, or the words of a post that has none.
};

/// What is left to do for a post once its shares are on the timeline.
struct CountedPost {
  LocalTime time{};
  std::uint32_t hash = 0;
  std::uint32_t topic = 0;         // Its largest.
  std::optional<StoryPost> story;  // None if it has no known word.
};

// So that a post can go to another rank, or wait in a temporary file.
inline auto fields_of(CountedPost& post) {
  auto& [time, hash, topic, story] = post;
  return std::tie(time, hash, topic, story);
}
inline auto fields_of(StoryPost& post) {
  auto& [document, headlines] = post;
  return std::tie(document, headlines);
}

/// Builds a history in one pass over dated posts, which may come from a pipe.
class TrendBuilder {
 public:
  /// `model` must outlive this.
  TrendBuilder(const TopicModel& model, Period period, std::string time_zone)
      : model_(model), history_(model, period, std::move(time_zone)) {}

  /// Adds the post's `shares` to the timeline. `terms` are its known words. Thread-safe.
  CountedPost count(const DatedPost& post, std::vector<Term> terms, std::span<const double> shares);
  /// Takes the results of `count`, in the posts' order. They may come from other builders, whose timelines
  /// must then be added to this one's.
  void add(const CountedPost& post);
  Timeline& timeline() { return history_.timeline; }

  /// Summarizes the posts of each topic and period.
  History finish(std::uint64_t num_records) &&;

 private:
  const TopicModel& model_;
  History history_;
  std::map<LocalTime, CountedDay> days_;
  /// All posts of a topic and period go to one spool, so that only one spool's are in memory at a time.
  std::vector<Spool> spools_ = std::vector<Spool>(32);
};

}  // namespace adlda
