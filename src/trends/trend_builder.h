#pragma once

#include "base/thread_pool.h"
#include "io/spool.h"
#include "trends/history.h"

namespace adlda {

/// A quotation from a post has at most this many bytes.
constexpr std::size_t quoted_bytes = 420;
/// Returns the start of a post for display, with private data masked.
std::string quotation_of(std::string_view text);

struct DatedPost {
  std::string id;
  LocalTime time;
  std::uint32_t hash;  // Equal for equal posts, so that a post that is given again can be recognized.
  std::string_view text;
  std::string_view quoted;  // The text, or the words of a post that has none.
};

/// The data that is still needed from a post after its shares have been added to the timeline.
struct CountedPost {
  LocalTime time{};
  std::uint32_t hash = 0;
  std::uint32_t topic = 0;  // The post's largest topic.
  Bytes story{};            // An encoded StoryPost. Empty if the post has no known word.
};

// This lets a post be serialized, so that it can be sent to another rank or kept in a temporary file.
inline auto fields_of(CountedPost& post) {
  auto& [time, hash, topic, story] = post;
  return std::tie(time, hash, topic, story);
}

/// Builds a history in one pass over dated posts, which may come from a pipe.
class TrendBuilder {
 public:
  /// `model` must outlive this.
  TrendBuilder(const TopicModel& model, Period period, std::string time_zone)
      : model_(model), history_(model, period, std::move(time_zone)) {}

  /// Adds the post's `mix` to the timeline. `terms` are its known words. Thread-safe.
  CountedPost count(const DatedPost& post, std::vector<Term> terms, const TopicMix& mix);
  /// Takes the results of `count`, which must be given in the order of the posts. They may come from other
  /// builders, whose timelines must then be added to this builder's timeline.
  void add(const CountedPost& post);
  Timeline& timeline() { return history_.timeline; }

  /// Summarizes the posts of each topic and period. `prior` is that of all their mixes.
  History finish(std::uint64_t num_records, const MixPrior& prior, ThreadPool& threads) &&;

 private:
  const TopicModel& model_;
  History history_;
  std::map<LocalTime, CountedDay> days_;
  /// All posts of the same topic and period go to the same spool, so that `finish` needs to hold only a few
  /// spools' posts in memory at a time.
  std::vector<Spool> spools_ = std::vector<Spool>(32);
};

}  // namespace adlda
