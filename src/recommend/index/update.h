#pragma once

#include "recommend/changes.h"
#include "recommend/index/tables.h"

namespace adlda {

/// All that one transaction does to an index, in the order of these fields.
struct IndexUpdate {
  std::shared_ptr<const TopicModel> model{};

  std::vector<StoredPost> posts{};
  std::string group_column{};  // The column by which `posts` are pooled. It must be that of earlier posts.
  bool has_integer_ids = false;
  std::uint64_t first_number = 1;  // What the very first post is named, if it has no id.
  /// If false, a post whose id is in use is an error. It is for ids that may be no more than row numbers.
  bool may_replace = true;
  /// If true, those of `posts` that have the same id are all kept, and are pooled as a group's are.
  bool keeps_all_versions = false;

  ClickBatch clicks{};
  /// Ids of posts or groups, which go with their clicks.
  std::vector<std::string> removed{};
  /// Posts and clicks expire if they are earlier than this, or so many days older than the present.
  std::optional<Instant> expire_before{};
  std::optional<double> expire_days{};

  std::optional<Blend> fixed_blend{};
  std::optional<std::string> time_zone{};
  std::optional<std::uint64_t> excerpt{};

  /// If this is set before the commit, nothing is changed.
  const std::atomic<bool>* stop = nullptr;
};

struct UpdateOutcome {
  std::size_t num_removed = 0;  // How many ids of `removed` had a post.
  /// Whether the clicks have doubled. Only one writer is told, and must learn the blend.
  bool is_due_to_learn = false;
  bool has_removals = false;
  bool has_replacements = false;
};

/// Makes the changes to posts and clicks within an open transaction, and counts them in `state`. `analyses`
/// has one element for each post.
UpdateOutcome write_update(sql::Connection& database, IndexState& state, IndexUpdate& update,
                           std::span<PackedPosts> analyses, ThreadPool& threads, Messages& messages);

/// Leaves one post for each id: the one with the latest time, or else the last.
void keep_latest_versions(std::vector<StoredPost>& posts, Messages& messages);

}  // namespace adlda
