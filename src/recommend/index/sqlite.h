#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

struct sqlite3;
struct sqlite3_stmt;

// SQLite's C interface, with adlda's types and errors.
namespace adlda::sql {

/// Bytes that are no text.
struct Blob {
  std::string_view bytes;
};

class Connection;

/// A running statement. Strings that it returns are valid until the next row.
class Rows {
 public:
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  /// Moves to the first or next row. False at the end.
  bool next();
  int num_columns() const;
  std::int64_t integer(int column) const;
  std::optional<std::int64_t> integer_or_null(int column) const;
  /// Text or a blob. It is empty for NULL.
  std::string_view bytes(int column) const;

 private:
  friend class Connection;
  template <class... Values>
  Rows(Connection& connection, sqlite3_stmt* statement, const Values&... values)
      : connection_(connection), statement_(statement) {
    [[maybe_unused]] int place = 0;
    (bind(++place, values), ...);
  }

  void bind(int place, std::int64_t value);
  void bind(int place, std::string_view text);
  void bind(int place, Blob blob);
  void bind_null(int place);
  template <class Value>
  void bind(int place, const std::optional<Value>& value) {
    value ? bind(place, *value) : bind_null(place);
  }

  Connection& connection_;
  sqlite3_stmt* statement_;
};

/// One thread may use it at a time. Errors of the file become DamagedFile, PathError or, as for a full disk,
/// std::runtime_error.
class Connection {
 public:
  /// The file must exist. `name` is for messages.
  Connection(const std::string& uri, std::string name);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// `sql` must be a literal, since its statement is kept by its address. Strings among `values` must outlive
  /// the rows.
  template <class... Values>
  Rows query(const char* sql, const Values&... values) {
    return Rows(*this, prepared(sql), values...);
  }
  /// Returns the number of rows that were changed.
  template <class... Values>
  std::uint64_t run(const char* sql, const Values&... values) {
    query(sql, values...).next();
    return num_changed();
  }
  /// The first column of the first row, or 0 if there is none.
  template <class... Values>
  std::int64_t integer(const char* sql, const Values&... values) {
    Rows rows = query(sql, values...);
    return rows.next() ? rows.integer(0) : 0;
  }
  void script(const std::string& statements);
  /// Ends any transaction. It cannot fail in a way that matters, since SQLite also rolls back on closing.
  void roll_back() noexcept;

  /// Replaces all that `target` holds by what this database does, in one transaction.
  void copy_to(Connection& target);
  /// Writes a compact copy into an empty file. `name` is for messages about that file.
  void vacuum_into(const std::string& uri, const std::string& name);
  void use_write_ahead_log(bool should_use);
  /// Moves the log into the file, and truncates it. Returns false if readers prevented that for `patience`.
  bool empty_write_ahead_log(std::chrono::milliseconds patience);
  /// Gives back the cache that a large transaction has filled.
  void release_memory();

  [[noreturn]] void damaged(std::string_view how) const;

 private:
  friend class Rows;

  sqlite3_stmt* prepared(const char* sql);
  std::uint64_t num_changed() const;
  void check(int status) const { check(status, name_); }
  void check(int status, const std::string& written) const;
  static int wait_for_lock(void* connection, int attempts);

  std::string name_;
  /// How long to wait for another writer, whose transaction may hold millions of posts.
  std::chrono::milliseconds patience_ = std::chrono::minutes(10);
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
  std::unordered_map<const char*, sqlite3_stmt*> statements_;
};

}  // namespace adlda::sql
