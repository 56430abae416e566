#pragma once

#include "recommend/changes.h"
#include "recommend/index/tables.h"

namespace adlda {

/// Deletes posts and clicks within an open transaction. It counts them in the state, and records them in the
/// table `removals`, by which readers follow. That table has only digests of ids.
class Remover {
 public:
  Remover(sql::Connection& database, IndexState& state) : database_(database), state_(state) {}

  /// Removes the posts that `post` replaces, and returns their number. Their clicks stay.
  std::size_t remove_versions_of(const StoredPost& post);
  /// Removes the group or post with this plain id, or else the posts in groups that have it. The clicks of
  /// whatever is left without a post go too. Returns whether there was any post.
  bool remove(const std::string& id);
  void expire(Instant before);

 private:
  /// `deleted` returns the serial and the item of each post that it deletes. Returns the items.
  std::vector<std::string> finish_deleting(sql::Rows deleted);
  void remove_clicks_if_no_post(const std::string& item);
  void record(std::optional<Digest> item, std::optional<std::int64_t> post,
              std::optional<std::int64_t> clicks_before = {});

  sql::Connection& database_;
  IndexState& state_;
  bool has_trimmed_ = false;
};

/// Whether a post or a group has this plain id.
bool has_posts(sql::Connection& database, std::string_view item);

/// Adds the removals after the serial `after` to `changes`.
void read_removals(sql::Connection& database, std::int64_t after, Changes& changes);

/// The time that lies `days` before the present. The present is the latest time of a post or click, except
/// for those that are likely to be wrong. Throws InputError if nothing has a time.
Instant expiry_time(sql::Connection& database, double days, Messages& messages);

}  // namespace adlda
