#pragma once

#include "recommend/index/store.h"

// Opening an index's file, whichever release wrote it, and putting a new file in its place.
namespace adlda {

struct IndexSettings {
  InferenceSettings inference = MatchingModel::default_inference();
  /// The first indexes held local times without their zone. This converts them. By default they are UTC.
  std::function<Instant(LocalTime)> to_instant{};
};

/// `kind` is `reading` or `live`. An index in the format of an earlier release is read into a store in
/// memory.
std::shared_ptr<Store> open_store(const std::filesystem::path& path, Database::Kind kind,
                                  const IndexSettings& settings);

/// An index that is being made in a temporary file, to take the place of `path` once it is whole.
class IndexDraft {
 public:
  /// It starts as a copy of `source`, if there is one. `guard` must outlive it.
  IndexDraft(const std::filesystem::path& path, FileGuard& guard, Store* source,
             const InferenceSettings& inference);

  const std::shared_ptr<Store>& store() const { return store_; }

  enum class Replaces { any_index, only_earlier_format };
  /// An index that is at the path is overwritten in one transaction, so programs that have it open see the
  /// new one. Renaming a file over it would leave them with the old file, and its log beside the new one.
  void publish(Replaces replaces = Replaces::any_index);

 private:
  std::filesystem::path path_;
  AtomicFile file_;
  std::shared_ptr<Store> store_;
};

/// How much of one index another lacks.
struct Losses {
  std::size_t posts = 0;
  std::size_t clicks = 0;  // A user's clicks on one item count as one.
};
Losses losses_of(Store& replaced, Store& replacement);

}  // namespace adlda
