#pragma once

#include "jobs/indexing.h"

namespace adlda {

/// What a job makes its lists from: a live index, or else contents to which it may add candidates and clicks
/// that are stored nowhere.
class ListSource {
 public:
  ListSource(std::shared_ptr<const TopicModel> model, const Options& options);
  explicit ListSource(LiveIndex& index);
  /// Collective. Rank 0 reads the file, and every rank gets its contents.
  ListSource(const std::filesystem::path& path, const Options& options, Communicator& ranks);

  const MatchingModel& model() const { return *model_; }
  const IndexState& state() const { return state_; }
  /// Only on rank 0, and only for an index.
  Store* store() const { return store_.get(); }

  /// Collective. If `ids` is given, it gets the id of each record's candidate.
  void add_posts(RecordStream& records, std::size_t excerpt_characters, std::vector<Digest>* ids,
                 Messages& messages);
  /// Collective. Adds the clicks of rank 0's `log`.
  void add_clicks(const PairLog& log, Communicator& ranks, Messages& messages);
  /// Not for a live index.
  void fix_blend(const Blend& blend) {
    state_.blend = blend;
    learns_blend_ = false;
  }
  /// Ends the adding. If clicks were added, the blend is learned from them, unless it has been fixed.
  const Recommender& finish(std::optional<double> half_life, ThreadPool& threads, Messages& messages);

 private:
  std::shared_ptr<const MatchingModel> model_;
  std::shared_ptr<Store> store_;
  IndexState state_;
  Changes contents_;
  bool has_new_clicks_ = false;
  bool learns_blend_ = true;
  std::shared_ptr<const Recommender> recommender_;
};

}  // namespace adlda
