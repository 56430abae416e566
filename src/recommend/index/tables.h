#pragma once

#include "recommend/clicks/blend.h"
#include "recommend/clicks/clicks.h"
#include "recommend/index/sqlite.h"

// The tables of an index, and the rows that both its readers and its writers handle. docs/files.md describes
// them. SQLite notices only damage to its own structures, so every row has a checksum.
namespace adlda {

/// A post as it is stored: what no model affects.
struct StoredPost {
  /// The id of its candidate, as lists show it.
  const std::string& name() const { return group.empty() ? id : group; }

  std::string id{};  // If empty, a post without a group is given a number.
  std::string group{};
  std::optional<Instant> time{};
  std::string author{};
  std::string text{};  // With private data masked.
  /// If it came as counted words: each word and its count. These are then analysed, and `text` is only shown.
  Bytes words{};
};

/// All of an index that is neither its model, a post nor a click.
struct IndexState {
  /// Roughly the time that loading takes, in that of one click.
  std::uint64_t weight() const { return 4 * posts + clicks + model_bytes / 64; }

  /// A random number that a copy does not share, so that a reader notices when one takes the index's place.
  std::int64_t identity = 0;
  std::int64_t revision = 0;  // A file is put in place with 0, and each transaction adds 1.
  std::string model_id;       // A hash of the model's bytes.
  std::uint64_t model_bytes = 0;
  std::uint64_t posts = 0;
  std::uint64_t clicks = 0;

  // Rows have rising serials that are never used again, so a reader can ask for those it has not seen.
  std::int64_t last_post = 0;
  std::int64_t last_click = 0;
  std::int64_t last_removal = 0;
  std::int64_t forgotten_removal = 0;  // The removals up to this one are no longer recorded.

  Blend blend;
  std::uint64_t clicks_learned = 0;  // The number of clicks when learning last began.

  std::uint64_t posts_ever = 0;   // Including those since removed.
  std::uint64_t next_number = 0;  // No post without an id has had this number, or a higher one.
  std::string group_column;
  std::string time_zone;
  std::uint64_t excerpt = 0;  // The characters that a match shows, unless the caller says otherwise.
  bool has_integer_ids = false;
  bool has_post_times = false;
};

void create_tables(sql::Connection& database);
/// Throws LaterVersion or DamagedFile unless this build can use the tables.
void check_version(sql::Connection& database, const std::string& name);
/// Brings the tables of an earlier version up to date, within an open transaction.
void upgrade_tables(sql::Connection& database);
/// Adding very many clicks is quicker if the index on their items is built afterwards.
void drop_click_index(sql::Connection& database);
void create_click_index(sql::Connection& database);

IndexState read_state(sql::Connection& database);
void write_state(sql::Connection& database, const IndexState& state);
std::int64_t new_identity();

void write_post(sql::Connection& database, std::int64_t serial, const StoredPost& post);
/// Visits up to `limit` posts that come after the serial `after`, in order.
void read_posts(sql::Connection& database, std::int64_t after, std::int64_t limit,
                const std::function<void(std::int64_t serial, StoredPost post)>& visit);
/// The item's latest post, if it has any.
std::optional<StoredPost> read_latest_post(sql::Connection& database, std::string_view item);

/// `analysis` is empty for a hidden post.
void write_analysis(sql::Connection& database, std::int64_t serial, const PackedPosts& analysis);
void read_analyses(sql::Connection& database, std::int64_t after,
                   const std::function<void(std::string_view packed)>& visit);

struct ClickRow {
  std::int64_t serial;
  std::string_view user;
  std::string_view item;
  ClickTime time;
};
void write_click(sql::Connection& database, const ClickRow& click);
void read_clicks(sql::Connection& database, std::int64_t after,
                 const std::function<void(const ClickRow&)>& visit);

}  // namespace adlda
