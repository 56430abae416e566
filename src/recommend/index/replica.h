#pragma once

#include "recommend/index/store.h"

namespace adlda {

/// A Recommender with the contents of one revision of a store. Any threads may query the recommender while
/// one calls `follow`.
struct Replica {
  static Replica load(Store& store, ThreadPool& threads);

  /// Applies the changes since `state`. Returns false if the store can no longer tell them. If `is_queried`,
  /// a new blend is left out where it would keep queries waiting.
  bool follow(Store& store, bool is_queried);
  /// Whether the store has a model or a blend that only a new replica can take.
  bool is_outdated() const { return model_id != state.model_id || blend != state.blend; }

  std::shared_ptr<Recommender> recommender;
  IndexState state;
  // These two are the recommender's.
  std::string model_id;
  Blend blend;
  bool is_worn = false;
};

}  // namespace adlda
