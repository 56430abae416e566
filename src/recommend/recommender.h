#pragma once

#include <filesystem>
#include <mutex>
#include <shared_mutex>

#include "logs/pairs.h"
#include "recommend/clicks/ranker.h"
#include "recommend/lists.h"

namespace adlda {

/// Candidates and clicks, with the model that reads their text. Any threads may change and query it at once.
class Recommender {
 public:
  explicit Recommender(std::shared_ptr<const TopicModel> model)
      : model_(std::move(model)), candidates_(*model_) {}

  static const FileKind file_kind;
  static std::unique_ptr<Recommender> read(FramedReader& file);
  static bool is_file(const std::filesystem::path& path);
  void save(const std::filesystem::path& path, FileGuard& guard);

  const std::shared_ptr<const TopicModel>& model() const { return model_; }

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
  std::vector<Item> add(std::vector<Bytes> posts, const Metadata& metadata);
  /// Collective. Adds rank 0's log, and warns of the items that it lacks.
  void click(const PairLog& log, Communicator& ranks, Messages& messages);
  /// With their clicks. Returns how many it had.
  std::size_t remove(std::span<const std::string> ids);
  /// Removes the posts and clicks that have an earlier time.
  void expire(Instant before);
  /// Weights the words anew, as `Candidates::rebuild` does.
  void rebuild(std::optional<double> half_life = {});

  /// Learns the blend from the clicks, and says what it is. Queries go on meanwhile.
  void learn(ThreadPool& threads, Messages& messages);
  /// The same, if the clicks have doubled since, and the blend was not given.
  void learn_if_due(ThreadPool& threads, Messages& messages);
  void fix_blend(const Blend& blend);

  /// The index at one moment. Changes wait until it is destroyed.
  struct View {
    std::shared_lock<std::shared_mutex> lock;
    const Candidates& candidates;
    const Vocabulary& users;
    const Clicks& clicks;
    const Blend& blend;
    const Metadata& metadata;

    std::optional<User> find_user(std::string_view id) const;
    /// For the user `id`, if the clicks have one, who has also written `posts`.
    std::vector<Recommendation> recommend(std::string_view id, std::span<const AnalyzedPost> posts,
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
