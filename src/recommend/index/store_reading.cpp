#include "model/model_file.h"
#include "recommend/index/removal.h"
#include "recommend/index/store.h"
#include "recommend/index/stored_posts.h"

namespace adlda {
namespace {

/// Returns the number of posts, including the hidden ones.
std::uint64_t read_new_posts(sql::Connection& connection, std::int64_t after, Changes& changes) {
  std::uint64_t count = 0;
  read_analyses(connection, after, [&](std::string_view packed) {
    ++count;
    if (!packed.empty()) changes.posts.emplace_back(packed);
  });
  return count;
}

void read_new_clicks(sql::Connection& connection, std::int64_t after, Changes& changes) {
  read_clicks(connection, after, [&](const ClickRow& click) {
    changes.clicks.add(click.user, click.item, click.time, static_cast<std::uint32_t>(click.serial));
  });
}

}  // namespace

Store::Store(Database::Kind kind, const std::filesystem::path& path, const std::string& name,
             const InferenceSettings& inference)
    : database_(kind, path, name), inference_(inference) {
  const Database::Lease lease = database_.for_reading();
  if (!database_.is_shared() && lease->integer("PRAGMA page_count") == 0) {
    create_tables(*lease);
    IndexState empty;
    empty.identity = new_identity();
    write_state(*lease, empty);
  }
  check_version(*lease, name);
  const IndexState state = read_state(*lease);
  own_revision_ = {state.identity, state.revision};
}

Store::Revision Store::revision() {
  if (!database_.is_shared()) {
    const ForkBarrier barrier;
    const std::lock_guard lock(mutex_);
    return own_revision_;
  }
  const Database::Lease lease = database_.for_reading();
  sql::Rows row = lease->query("SELECT identity, revision FROM state");
  if (!row.next()) lease->damaged("it has no state");
  return {row.integer(0), row.integer(1)};
}

IndexState Store::state() { return read_state(*database_.for_reading()); }

void Store::remember(KnownModel known) {
  const std::lock_guard lock(mutex_);
  std::swap(known_, known);
}

Store::KnownModel Store::model_in(sql::Connection& connection, const IndexState& state) {
  if (const std::lock_guard lock(mutex_); known_.id == state.model_id) return known_;
  sql::Rows pieces = connection.query("SELECT bytes FROM model ORDER BY piece");
  std::string_view rest;
  bool has_ended = false;
  const auto read = [&](std::size_t size) {
    Bytes bytes;
    while (bytes.size() < size && !has_ended) {
      if (rest.empty() && !(has_ended = !pieces.next())) rest = pieces.bytes(0);
      const std::string_view part = rest.substr(0, size - bytes.size());
      bytes += part;
      rest.remove_prefix(part.size());
    }
    return bytes;
  };
  KnownModel known{state.model_id, nullptr};
  try {
    FramedReader file({database_.name(), read}, model_kind);
    known.model = std::make_shared<MatchingModel>(std::make_shared<TopicModel>(read_model(file)), inference_);
  } catch (const DamagedFile&) {
    connection.damaged("its model has been altered");
  }
  remember(known);
  return known;
}

Store::KnownModel Store::known_model() {
  const Database::Lease lease = database_.for_reading();
  lease->run("BEGIN");
  return model_in(*lease, read_state(*lease));
}

std::shared_ptr<const MatchingModel> Store::model() { return known_model().model; }

Store::Reading Store::read_all() {
  const Database::Lease lease = database_.for_reading();
  lease->run("BEGIN");
  check_version(*lease, database_.name());
  Reading all{read_state(*lease), nullptr, {}};
  all.model = model_in(*lease, all.state).model;
  all.changes.posts.reserve(all.state.posts);
  all.changes.clicks.clicks.reserve(all.state.clicks);
  const std::uint64_t num_posts = read_new_posts(*lease, 0, all.changes);
  read_new_clicks(*lease, 0, all.changes);
  if (num_posts != all.state.posts || all.changes.clicks.clicks.size() != all.state.clicks)
    lease->damaged("posts or clicks are missing");
  return all;
}

std::optional<Store::Reading> Store::read_since(const IndexState& seen,
                                                const std::shared_ptr<const MatchingModel>& model,
                                                const std::string& model_id) {
  const Database::Lease lease = database_.for_reading();
  lease->run("BEGIN");
  Reading news{read_state(*lease), model, {}};
  if (news.state.identity != seen.identity || news.state.revision < seen.revision ||
      news.state.forgotten_removal > seen.last_removal)
    return std::nullopt;
  read_removals(*lease, seen.last_removal, news.changes);
  read_new_clicks(*lease, seen.last_click, news.changes);
  if (news.state.model_id == model_id) {
    read_new_posts(*lease, seen.last_post, news.changes);
    return news;
  }
  // The reader is about to load the new model, and a query waits for this, so a large batch is left until
  // then.
  constexpr std::int64_t max_posts = 2000;
  read_posts(*lease, std::max(seen.last_post, news.state.last_post - max_posts), max_posts,
             [&](std::int64_t serial, const StoredPost& post) {
               PackedPosts analysis = analyze_stored(model->analyzer, post, serial);
               if (!analysis.empty()) news.changes.posts.push_back(std::move(analysis));
             });
  return news;
}

bool Store::has(std::string_view item) { return has_posts(*database_.for_reading(), item); }

void Store::add_excerpts(std::span<Match> matches, std::size_t characters) {
  if (characters == 0 || matches.empty()) return;
  const Database::Lease lease = database_.for_reading();
  lease->run("BEGIN");
  for (Match& match : matches) {
    if (!match.text.empty()) continue;
    if (const auto post = read_latest_post(*lease, plain_id(match.id)))
      match.text = excerpt_of(post->text, characters);
  }
}

Vocabulary Store::users() {
  Vocabulary users;
  read_clicks(*database_.for_reading(), 0, [&](const ClickRow& click) { users.add(click.user); });
  return users;
}

void Store::verify() {
  const Database::Lease lease = database_.for_reading();
  lease->run("BEGIN");
  // As a function of a SELECT, newer versions of SQLite would take the 1 for the name of a table.
  if (sql::Rows verdict = lease->query("PRAGMA integrity_check(1)");
      !verdict.next() || verdict.bytes(0) != "ok")
    lease->damaged("SQLite finds its pages inconsistent");
  const IndexState state = read_state(*lease);
  model_in(*lease, state);
  std::uint64_t num_rows = 0;
  const auto count = [&](const auto&...) { ++num_rows; };
  read_posts(*lease, 0, INT64_MAX, count);
  read_analyses(*lease, 0, count);
  read_clicks(*lease, 0, count);
  if (num_rows != 2 * state.posts + state.clicks) lease->damaged("posts or clicks are missing");
}

}  // namespace adlda
