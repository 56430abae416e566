#include "recommend/index/sqlite.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cerrno>
#include <system_error>
#include <thread>
#include <utility>

#include "base/errors.h"
#include "recommend/index/scrubbing.h"

namespace adlda::sql {

Rows::~Rows() { sqlite3_reset(statement_); }

bool Rows::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) connection_.check(status);
  return status == SQLITE_ROW;
}

int Rows::num_columns() const { return sqlite3_column_count(statement_); }

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::optional<std::int64_t> Rows::integer_or_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL ? std::nullopt
                                                                : std::optional(integer(column));
}

std::string_view Rows::bytes(int column) const {
  const auto* const start = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {start, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

void Rows::bind(int place, std::int64_t value) {
  connection_.check(sqlite3_bind_int64(statement_, place, value));
}

// SQLite takes a null pointer for NULL, and an empty view may have one.
void Rows::bind(int place, std::string_view text) {
  connection_.check(sqlite3_bind_text64(statement_, place, text.empty() ? "" : text.data(), text.size(),
                                        SQLITE_STATIC, SQLITE_UTF8));
}

void Rows::bind(int place, Blob blob) {
  connection_.check(sqlite3_bind_blob64(statement_, place, blob.bytes.empty() ? "" : blob.bytes.data(),
                                        blob.bytes.size(), SQLITE_STATIC));
}

void Rows::bind_null(int place) { connection_.check(sqlite3_bind_null(statement_, place)); }

Connection::Connection(const std::string& uri, std::string name)
    : name_(std::move(name)), handle_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(
      uri.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, scrubbing_vfs());
  handle_.reset(opened);
  check(status);
  sqlite3_busy_handler(opened, wait_for_lock, this);
}

Connection::~Connection() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
}

// SQLite's own handler sleeps for up to 100 ms, and would seldom get a turn beside a busy writer.
int Connection::wait_for_lock(void* connection, int attempts) {
  constexpr std::chrono::milliseconds pause(1);
  if (attempts * pause >= static_cast<Connection*>(connection)->patience_) return 0;
  std::this_thread::sleep_for(pause);
  return 1;
}

sqlite3_stmt* Connection::prepared(const char* sql) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr)
    check(sqlite3_prepare_v3(handle_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
  return statement;
}

std::uint64_t Connection::num_changed() const {
  return static_cast<std::uint64_t>(sqlite3_changes64(handle_.get()));
}

void Connection::script(const std::string& statements) {
  check(sqlite3_exec(handle_.get(), statements.c_str(), nullptr, nullptr, nullptr));
}

void Connection::roll_back() noexcept {
  if (sqlite3_get_autocommit(handle_.get()) == 0)
    sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

void Connection::copy_to(Connection& target) {
  sqlite3_backup* const backup = sqlite3_backup_init(target.handle_.get(), "main", handle_.get(), "main");
  if (backup == nullptr) target.check(sqlite3_errcode(target.handle_.get()));
  const int status = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  if (status == SQLITE_CORRUPT) check(status);
  if (status != SQLITE_DONE) target.check(status);
}

void Connection::vacuum_into(const std::string& uri, const std::string& name) {
  const Rows vacuum = query("VACUUM INTO ?", uri);
  if (const int status = sqlite3_step(vacuum.statement_); status != SQLITE_DONE) check(status, name);
}

// Changing the mode turns a read lock into a write lock. SQLite then fails at once where waiting could
// deadlock, so the whole statement is tried again.
void Connection::use_write_ahead_log(bool should_use) {
  const char* const pragma = should_use ? "PRAGMA journal_mode = WAL" : "PRAGMA journal_mode = DELETE";
  const auto deadline = std::chrono::steady_clock::now() + patience_;
  for (;;) {
    const int status = sqlite3_exec(handle_.get(), pragma, nullptr, nullptr, nullptr);
    if (status != SQLITE_BUSY || std::chrono::steady_clock::now() > deadline) return check(status);
    wait_for_lock(this, 0);
  }
}

bool Connection::empty_write_ahead_log(std::chrono::milliseconds patience) {
  std::swap(patience_, patience);
  const int status =
      sqlite3_wal_checkpoint_v2(handle_.get(), "main", SQLITE_CHECKPOINT_TRUNCATE, nullptr, nullptr);
  patience_ = patience;
  return status == SQLITE_OK;
}

void Connection::release_memory() { sqlite3_db_release_memory(handle_.get()); }

void Connection::damaged(std::string_view how) const {
  throw DamagedFile(fmt::format("{} is a damaged index: {}", name_, how),
                    "move it away, and restore a backup or make it again");
}

void Connection::check(int status, const std::string& written) const {
  if (status == SQLITE_OK) return;
  const std::string_view reason = sqlite3_errstr(status);
  switch (status) {
    case SQLITE_NOMEM:
      throw std::bad_alloc();
    case SQLITE_ERROR:  // The statements are right, so a table or column is not what adlda made.
    case SQLITE_CONSTRAINT:
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
      damaged(sqlite3_errcode(handle_.get()) == status ? sqlite3_errmsg(handle_.get()) : reason);
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
    case SQLITE_READONLY:
      throw PathError(EACCES, fmt::format("{}: {}", written, reason),
                      "check the permissions of the file and of its folder");
    case SQLITE_FULL:
      throw std::runtime_error(
          fmt::format("{}: cannot write: the disk is full; free some space and try again", written));
    case SQLITE_BUSY:
      throw std::runtime_error(fmt::format("{} is still locked by another program; try again", name_));
    default:
      const int code = sqlite3_system_errno(handle_.get());
      throw std::runtime_error(fmt::format("{}: {}{}", written, reason,
                                           code == 0 ? "" : ": " + std::generic_category().message(code)));
  }
}

}  // namespace adlda::sql
