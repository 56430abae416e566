#pragma once

#include <filesystem>
#include <mutex>
#include <shared_mutex>

#include "base/plain_id.h"
#include "base/thread_pool.h"
#include "recommend/clicks/ranker.h"
#include "recommend/lists.h"

namespace adlda {

/// Clicks that are to be added to a Recommender together.
struct ClickBatch {
  /// The clicks' user ids refer to this vocabulary. `Recommender::click` translates them to its own.
  Vocabulary users;
  std::vector<NumberedClick> clicks;
  /// The ids that were clicked but belong to no candidate. Their clicks are left out.
  Vocabulary unknown_items;
};

/// The candidates and the clicks, with the model that analyzes their text. This is what the manual calls an
/// index. Several threads may change and query it at once.
class Recommender {
 public:
  /// Topics have only a small weight in a score, so Gibbs inference, if it is chosen, makes few sweeps.
  static InferenceSettings default_inference() { return {.schedule = schedule_of(quick_inference_sweeps)}; }

  explicit Recommender(std::shared_ptr<const TopicModel> model,
                       const InferenceSettings& inference = default_inference())
      : model_(std::move(model)), analyzer_(*model_, inference), candidates_(*model_) {}

  static const FileKind file_kind;
  static std::unique_ptr<Recommender> read(FramedReader& file,
                                           const InferenceSettings& inference = default_inference());
  static bool is_file(const std::filesystem::path& path);
  void save(const std::filesystem::path& path, FileGuard& guard);

  const std::shared_ptr<const TopicModel>& model() const { return model_; }
  /// The analyzer to use for all posts and queries that are given to this recommender.
  const Analyzer& analyzer() const { return analyzer_; }

  /// Describes how the posts were read, so that later posts and queries can be treated in the same way.
  struct Metadata {
    std::string group_column{};
    std::uint64_t num_posts = 0;  // The number of posts ever added, including those since removed.
    bool has_excerpts = false;
    /// True if all ids were given as integers, so that Python can return them as integers.
    bool has_integer_ids = false;
  };

  /// The clock on which times must be read for this recommender. An index file from an earlier release holds
  /// local times and keeps using them, since it does not record the offset that would convert them to UTC.
  Clock clock() const { return clock_; }

  Metadata metadata() {
    const std::shared_lock lock(mutex_);
    return metadata_;
  }

  /// Adds the posts as `Candidates::add` does, and returns the item of each.
  std::vector<ItemId> add(PostBatch posts, const Metadata& metadata);
  /// Receives one click. Both ids must have been normalized by `plain_id`.
  using VisitClick =
      std::function<void(std::string_view user, std::string_view item, std::optional<Instant>)>;
  /// Calls `read` with the items' ids and a function to which it must pass each click. Returns those clicks
  /// with their items looked up, ready for `click`.
  ClickBatch look_up_clicks(const std::function<void(const Vocabulary& ids, const VisitClick&)>& read);
  void click(ClickBatch batch);
  /// Removes the items with these ids, and their clicks. Returns how many of the ids were found.
  std::size_t remove(std::span<const std::string> ids);
  /// Removes the candidates and clicks dated earlier than `before`. Those without a time are kept, except for
  /// clicks on removed candidates.
  void expire(Instant before);
  /// Counts the IDF again and recomputes all profiles; see `Candidates::rebuild`.
  void rebuild(std::optional<double> half_life = {});

  /// Learns the blend from the clicks, and reports it in `messages`. Queries can run while it learns.
  void learn(ThreadPool& threads, Messages& messages);
  /// Whether the number of clicks has doubled since the blend was learned. It is false for a blend set by
  /// `fix_blend`.
  bool is_due_to_learn();
  void fix_blend(const Blend& blend);

  /// Read access to a consistent state of the recommender. Changes wait until the view is destroyed.
  struct View {
    std::shared_lock<std::shared_mutex> lock;
    const Candidates& candidates;
    const Vocabulary& users;
    const Clicks& clicks;
    const Blend& blend;
    const Metadata& metadata;

    std::optional<UserId> find_user(std::string_view id) const;
    /// Returns the list for one query. It is based on `posts`, which are the user's own, and on the clicks of
    /// the user `id` if there are any.
    std::vector<Match> recommend(std::string_view id, std::span<const AnalyzedPost> posts,
                                 const ListRules& rules) const;
    ForEachId ids() const;
  };
  View view();

 private:
  /// Runs `change` under the exclusive lock, and makes the next `view` refresh the candidates and clicks.
  template <class Change>
  auto with_write_lock(Change change) {
    const std::scoped_lock turn(turnstile_);
    const std::scoped_lock lock(mutex_);
    is_fresh_ = false;
    return change();
  }

  std::shared_ptr<const TopicModel> model_;
  Analyzer analyzer_;
  /// A writer holds this while it waits for `mutex_`, which keeps new views out. Otherwise a steady stream of
  /// queries could keep the writer waiting forever.
  std::mutex turnstile_;
  std::shared_mutex mutex_;
  bool is_fresh_ = false;
  Clock clock_ = Clock::universal;
  Metadata metadata_;
  Candidates candidates_;
  Vocabulary users_;
  Clicks clicks_;
  Blend blend_;
  /// The number of clicks when the blend was last learned.
  std::atomic<std::uint64_t> clicks_learned_ = 0;
};

}  // namespace adlda
