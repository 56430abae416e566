#include "recommend/index/tables.h"

#include <fmt/format.h>

#include <random>

#include "base/json.h"
#include "base/plain_id.h"
#include "io/own_files.h"

namespace adlda {
namespace {

constexpr std::int64_t tables_version = 2;

constexpr std::string_view table_definitions = R"(
CREATE TABLE state (identity INTEGER, revision INTEGER, json TEXT, checksum INTEGER);
INSERT INTO state VALUES (0, 0, '', 0);
CREATE TABLE model (piece INTEGER PRIMARY KEY, bytes BLOB);
CREATE TABLE post_rows (
  serial INTEGER PRIMARY KEY, item TEXT, id TEXT, "group" TEXT, time INTEGER, checksum INTEGER, text TEXT, words BLOB,
  author TEXT);
CREATE INDEX posts_by_item ON post_rows (item);
CREATE INDEX grouped_posts_by_id ON post_rows (id, item) WHERE "group" IS NOT NULL;
CREATE TABLE analyses (serial INTEGER PRIMARY KEY, checksum INTEGER, packed BLOB);
CREATE TABLE click_rows (serial INTEGER PRIMARY KEY, user TEXT, item TEXT, time INTEGER, checksum INTEGER);
CREATE TABLE removals (serial INTEGER PRIMARY KEY, digest BLOB, post INTEGER, clicks_before INTEGER);
CREATE VIEW posts AS SELECT id, text, time, "group" FROM post_rows;
CREATE VIEW clicks AS SELECT user, item, time FROM click_rows;
)";

/// It has 32 bits, since SQLite stores a smaller number in fewer bytes.
std::int64_t row_checksum(std::int64_t serial, std::int64_t number,
                          std::initializer_list<std::string_view> fields) {
  auto hash = static_cast<std::uint64_t>(serial) << 32U ^ static_cast<std::uint64_t>(number);
  for (const std::string_view field : fields) hash = hash_bytes(field, hash);
  return static_cast<std::int32_t>(hash);
}

std::optional<std::int64_t> seconds_of(std::optional<Instant> time) {
  return time ? std::optional(time->time_since_epoch().count()) : std::nullopt;
}

std::int64_t post_checksum(std::int64_t serial, std::string_view item, const StoredPost& post) {
  const std::int64_t rest = row_checksum(serial, seconds_of(post.time).value_or(-1),
                                         {item, post.id, post.group, post.text, post.words});
  return post.author.empty() ? rest : row_checksum(serial, rest, {post.author});
}

/// `row` has the columns of `post_rows`.
StoredPost post_in(const sql::Connection& database, const sql::Rows& row) {
  StoredPost post{.id = std::string(row.bytes(2)),
                  .group = std::string(row.bytes(3)),
                  .text = std::string(row.bytes(6)),
                  .words = Bytes(row.bytes(7))};
  if (row.num_columns() > 8) post.author = row.bytes(8);  // Version 1 has no authors.
  if (const auto seconds = row.integer_or_null(4)) post.time = Instant(std::chrono::seconds(*seconds));
  if (row.integer(5) != post_checksum(row.integer(0), row.bytes(1), post))
    database.damaged("a post has been altered");
  return post;
}

std::optional<std::string_view> null_if_empty(std::string_view text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

/// Calls `visit(key, field)` for the fields that are stored as JSON.
template <class State, class Visit>
void for_each_state_field(State& state, Visit visit) {
  visit("model_id", state.model_id);
  visit("model_bytes", state.model_bytes);
  visit("posts", state.posts);
  visit("clicks", state.clicks);
  visit("last_post", state.last_post);
  visit("last_click", state.last_click);
  visit("last_removal", state.last_removal);
  visit("forgotten_removal", state.forgotten_removal);
  for (std::size_t signal = 0; signal < state.blend.weights.size(); ++signal)
    visit(names_of(Signal{}).at(signal), state.blend.weights.at(signal));
  visit("popular_half_life", state.blend.popular_half_life);
  visit("own_half_life_clicks", state.blend.own_half_life);
  visit("is_blend_fixed", state.blend.is_given);
  visit("clicks_learned", state.clicks_learned);
  visit("posts_ever", state.posts_ever);
  visit("next_number", state.next_number);
  visit("group_column", state.group_column);
  visit("time_zone", state.time_zone);
  visit("excerpt", state.excerpt);
  visit("has_integer_ids", state.has_integer_ids);
  visit("has_post_times", state.has_post_times);
}

}  // namespace

void create_tables(sql::Connection& database) {
  // With auto_vacuum, the file shrinks when rows leave it.
  database.script(
      fmt::format("PRAGMA page_size = 4096; PRAGMA auto_vacuum = FULL; PRAGMA application_id = {}; PRAGMA "
                  "user_version = {}; {}",
                  index_application_id, tables_version, table_definitions));
  create_click_index(database);
}

void check_version(sql::Connection& database, const std::string& name) {
  const std::int64_t version = database.integer("PRAGMA user_version");
  if (version > tables_version)
    throw LaterVersion(name, fmt::format("version {} of an index's tables", version));
  if (version < 1) database.damaged("it has no version");
}

void upgrade_tables(sql::Connection& database) {
  if (database.integer("PRAGMA user_version") == 1)
    database.script("ALTER TABLE post_rows ADD COLUMN author TEXT; PRAGMA user_version = 2");
}

void drop_click_index(sql::Connection& database) { database.script("DROP INDEX clicks_by_item"); }

void create_click_index(sql::Connection& database) {
  database.script("CREATE INDEX clicks_by_item ON click_rows (item)");
}

IndexState read_state(sql::Connection& database) {
  sql::Rows row = database.query("SELECT identity, revision, json, checksum FROM state");
  if (!row.next() || row.integer(3) != row_checksum(row.integer(1), row.integer(0), {row.bytes(2)}))
    database.damaged("its state has been altered");
  IndexState state;
  state.identity = row.integer(0);
  state.revision = row.integer(1);
  Json json = Json::parse(row.bytes(2));
  if (json.contains("own_half_life")) {  // As version 1 has it.
    const Json seconds = json["own_half_life"];
    json["own_half_life_clicks"] =
        own_half_life_from_seconds(seconds.is_null() ? infinite_half_life : seconds.get<double>());
  }
  for_each_state_field(state, [&]<class Field>(const char* key, Field& field) {
    if constexpr (std::is_same_v<Field, double>) {
      field =
          json.at(key).is_null() ? infinite_half_life : json.at(key).get<double>();  // JSON has no infinity.
    } else {
      json.at(key).get_to(field);
    }
  });
  return state;
}

void write_state(sql::Connection& database, const IndexState& state) {
  Json json;
  for_each_state_field(state, [&](const char* key, const auto& field) { json[key] = field; });
  const std::string text = json_text(json);
  database.run("UPDATE state SET identity = ?, revision = ?, json = ?, checksum = ?", state.identity,
               state.revision, text, row_checksum(state.revision, state.identity, {text}));
}

std::int64_t new_identity() {
  std::random_device device;
  return std::uniform_int_distribution<std::int64_t>(1)(device);
}

void write_post(sql::Connection& database, std::int64_t serial, const StoredPost& post) {
  const std::string item = plain_id(post.name());
  database.run(
      "INSERT INTO post_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", serial, item, null_if_empty(post.id),
      null_if_empty(post.group), seconds_of(post.time), post_checksum(serial, item, post), post.text,
      post.words.empty() ? std::nullopt : std::optional(sql::Blob{post.words}), null_if_empty(post.author));
}

void read_posts(sql::Connection& database, std::int64_t after, std::int64_t limit,
                const std::function<void(std::int64_t, StoredPost)>& visit) {
  for (auto row =
           database.query("SELECT * FROM post_rows WHERE serial > ? ORDER BY serial LIMIT ?", after, limit);
       row.next();)
    visit(row.integer(0), post_in(database, row));
}

std::optional<StoredPost> read_latest_post(sql::Connection& database, std::string_view item) {
  auto row =
      database.query("SELECT * FROM post_rows WHERE item = ? ORDER BY time DESC, serial DESC LIMIT 1", item);
  return row.next() ? std::optional(post_in(database, row)) : std::nullopt;
}

void write_analysis(sql::Connection& database, std::int64_t serial, const PackedPosts& analysis) {
  database.run("INSERT INTO analyses VALUES (?, ?, ?)", serial, row_checksum(serial, 0, {analysis.bytes()}),
               sql::Blob{analysis.bytes()});
}

void read_analyses(sql::Connection& database, std::int64_t after,
                   const std::function<void(std::string_view)>& visit) {
  for (auto row = database.query("SELECT * FROM analyses WHERE serial > ? ORDER BY serial", after);
       row.next();) {
    const std::string_view packed = row.bytes(2);
    if (row.integer(1) != row_checksum(row.integer(0), 0, {packed}))
      database.damaged("a post's analysis has been altered");
    visit(packed);
  }
}

void write_click(sql::Connection& database, const ClickRow& click) {
  database.run("INSERT INTO click_rows VALUES (?, ?, ?, ?, ?)", click.serial, click.user, click.item,
               click.time == 0 ? std::nullopt : std::optional<std::int64_t>(click.time),
               row_checksum(click.serial, click.time, {click.user, click.item}));
}

void read_clicks(sql::Connection& database, std::int64_t after,
                 const std::function<void(const ClickRow&)>& visit) {
  for (auto row = database.query("SELECT * FROM click_rows WHERE serial > ? ORDER BY serial", after);
       row.next();) {
    const ClickRow click{row.integer(0), row.bytes(1), row.bytes(2), static_cast<ClickTime>(row.integer(3))};
    if (row.integer(4) != row_checksum(click.serial, click.time, {click.user, click.item}))
      database.damaged("a click has been altered");
    visit(click);
  }
}

}  // namespace adlda
