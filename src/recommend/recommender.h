#pragma once

#include <filesystem>
#include <mutex>
#include <shared_mutex>

#include "base/plain_id.h"
#include "base/thread_pool.h"
#include "recommend/clicks/ranker.h"
#include "recommend/lists.h"

namespace adlda {

/// Clicks that are to be added to an index together.
struct ClickBatch {
  Vocabulary users;  // A click's user is a place in this, and not yet among the index's users.
  std::vector<NumberedClick> clicks;
  Vocabulary unknown_items;  // The clicks on these are left out.
};

/// Candidates and clicks, with the model that reads their text. Any threads may change and query it at once.
class Recommender {
 public:
  /// Inference dominates the time that adding a post takes, and topics have a small weight in a score. So by
  /// default it makes few sweeps.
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
  /// The one that its posts and queries must go through.
  const Analyzer& analyzer() const { return analyzer_; }

  /// How the posts were given, which later ones and queries go by.
  struct Metadata {
    std::string group_column{};
    std::uint64_t num_posts = 0;  // Ever added.
    bool has_excerpts = false;
    bool has_integer_ids = false;  // For Python.
  };

  /// The clock that its times must be read on. An index from before times were instants goes on with local
  /// ones, since it does not record the offset that would convert them.
  Clock clock() const { return clock_; }

  Metadata metadata() {
    const std::shared_lock lock(mutex_);
    return metadata_;
  }

  /// Returns each post's item.
  std::vector<ItemId> add(PostBatch posts, const Metadata& metadata);
  /// Calls `read` with the candidates' ids and a function to pass each click to, and finds the clicks' items.
  /// All ids have been through `plain_id`.
  using VisitClick =
      std::function<void(std::string_view user, std::string_view item, std::optional<Instant>)>;
  ClickBatch look_up_clicks(const std::function<void(const Vocabulary& ids, const VisitClick&)>& read);
  void click(ClickBatch batch);
  /// With their clicks. Returns how many it had.
  std::size_t remove(std::span<const std::string> ids);
  /// Removes the posts and clicks that have an earlier time.
  void expire(Instant before);
  /// Weights the words anew, as `Candidates::rebuild` does.
  void rebuild(std::optional<double> half_life = {});

  /// Learns the blend from the clicks, and says what it is. Queries go on meanwhile.
  void learn(ThreadPool& threads, Messages& messages);
  /// Whether the clicks have doubled since the blend was learned. One that was given is never due.
  bool is_due_to_learn();
  void fix_blend(const Blend& blend);

  /// The index at one moment. Changes wait until it is destroyed.
  struct View {
    std::shared_lock<std::shared_mutex> lock;
    const Candidates& candidates;
    const Vocabulary& users;
    const Clicks& clicks;
    const Blend& blend;
    const Metadata& metadata;

    std::optional<UserId> find_user(std::string_view id) const;
    /// For the user `id`, if the clicks have one, who has also written `posts`.
    std::vector<Match> recommend(std::string_view id, std::span<const AnalyzedPost> posts,
                                 const ListRules& rules) const;
    ForEachId ids() const;
  };
  View view();

 private:
  /// Runs `change` alone.
  template <class Change>
  auto changing(Change change) {
    const std::scoped_lock turn(turnstile_);
    const std::scoped_lock lock(mutex_);
    is_fresh_ = false;
    return change();
  }

  std::shared_ptr<const TopicModel> model_;
  Analyzer analyzer_;
  std::mutex
      turnstile_;  // A change holds it while it waits, or a stream of queries could keep it waiting for ever.
  std::shared_mutex mutex_;
  bool is_fresh_ = false;
  Clock clock_ = Clock::universal;
  Metadata metadata_;
  Candidates candidates_;
  Vocabulary users_;
  Clicks clicks_;
  Blend blend_;
  std::atomic<std::uint64_t> clicks_learned_ = 0;  // How many there were when the blend was learned.
};

}  // namespace adlda
