#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <mutex>
#include <vector>

#include "base/fork_gate.h"
#include "io/file.h"
#include "recommend/index/sqlite.h"

namespace adlda {

/// An SQLite database that any threads may use, and that survives a fork. It follows SQLite's documents on
/// the write-ahead log and on how to corrupt a database. It knows nothing of an index's tables.
class Database {
 public:
  enum class Kind {
    memory,
    draft,    // A file that nobody else has, and that is thrown away after an error.
    reading,  // A file that others may have open. Its kind of journal is left as it is.
    live      // The same, but with a write-ahead log where that is safe, so that readers never wait.
  };
  /// `name` is for messages.
  Database(Kind kind, const std::filesystem::path& path, std::string name);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  /// Whether other processes may change it.
  bool is_shared() const { return kind_ == Kind::reading || kind_ == Kind::live; }
  const std::filesystem::path& path() const { return path_; }
  const std::string& name() const { return name_; }
  /// How to name a draft's file to SQLite.
  static std::string draft_uri(const std::filesystem::path& path);

  /// The use of one connection. A transaction that is still open at its end is rolled back. A thread may have
  /// only one at a time for each database.
  class Lease {
   public:
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    sql::Connection& operator*() const { return *connection_; }
    sql::Connection* operator->() const { return connection_.get(); }

   private:
    friend class Database;
    Lease(Database& database, bool is_writer);

    ForkBarrier barrier_;
    Database& database_;
    std::unique_lock<std::mutex> writing_;
    std::unique_ptr<sql::Connection> connection_;
    std::size_t generation_ = 0;
  };
  Lease for_reading() { return {*this, !is_shared()}; }
  /// Writers of one process take turns here, which is fairer than SQLite's polling.
  Lease for_writing() { return {*this, true}; }

 private:
  std::unique_ptr<sql::Connection> connect(bool is_writer);
  void examine_file();
  void close_connections();

  Kind kind_;
  std::filesystem::path path_;
  std::string name_;
  std::mutex writer_mutex_;

  std::mutex mutex_;  // For all that follows.
  bool is_writable_ = true;
  /// If so, SQLite takes no lock and assumes that the file never changes.
  bool is_immutable_ = false;
  std::optional<struct stat> opened_;
  std::size_t generation_ = 0;  // A connection of an earlier one is not kept.
  std::optional<File> guard_;
  std::unique_ptr<sql::Connection> writer_;
  std::vector<std::unique_ptr<sql::Connection>> readers_;
  std::optional<BeforeFork> before_fork_;
};

}  // namespace adlda
