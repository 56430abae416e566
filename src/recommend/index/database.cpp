#include "recommend/index/database.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/errors.h"
#include "recommend/index/scrubbing.h"

namespace adlda {
namespace {

namespace fs = std::filesystem;

std::string uri_of(const fs::path& path, std::string_view parameters) {
  std::string uri = "file://";
  for (const char byte : fs::absolute(path).string())
    uri += std::string_view("%?#").find(byte) == std::string_view::npos ? std::string(1, byte)
                                                                        : fmt::format("%{:02X}", byte);
  return fmt::format("{}?{}", uri, parameters);
}

/// A write-ahead log needs memory that all its users share, which processes on several hosts do not have.
bool is_on_network(const fs::path& path) {
  // NFS, SMB in three forms, Ceph, Lustre, GPFS, BeeGFS, AFS, 9P, and FUSE, which may be any of them.
  constexpr std::array<std::uint32_t, 11> types{0x6969,     0x517B,     0xFF534D42, 0xFE534D42,
                                                0x00C36400, 0x0BD00BD0, 0x47504653, 0x19830326,
                                                0x5346414F, 0x01021997, 0x65735546};
  struct statfs status {};
  return ::statfs(path.c_str(), &status) == 0 &&
         std::ranges::count(types, static_cast<std::uint32_t>(status.f_type)) > 0;
}

bool has_journal(const fs::path& path) {
  std::error_code missing;
  return fs::exists(path.string() + "-wal", missing) || fs::exists(path.string() + "-journal", missing);
}

/// Sets the lock that SQLite's readers hold, at the place that its file format gives.
void set_readers_lock(const File& file, short type) {
  constexpr off_t first_byte = 0x40000002;
  constexpr off_t num_bytes = 510;
  struct flock lock {
    .l_type = type, .l_whence = SEEK_SET, .l_start = first_byte, .l_len = num_bytes, .l_pid = 0
  };
  ::fcntl(file.descriptor(), F_OFD_SETLK, &lock);
}

}  // namespace

std::string Database::draft_uri(const fs::path& path) {
  return uri_of(path, "nolock=1");  // On NFS, the lock that marks a draft as in use would block SQLite's.
}

Database::Database(Kind kind, const fs::path& path, std::string name) : kind_(kind), name_(std::move(name)) {
  std::error_code missing;  // The first lease reports it.
  if (kind != Kind::memory) path_ = fs::weakly_canonical(fs::absolute(path), missing);
  if (is_shared()) before_fork_.emplace([this] { close_connections(); });
}

Database::~Database() {
  const ForkBarrier barrier;
  before_fork_.reset();
  close_connections();
}

void Database::close_connections() {
  // The last connection to close moves the log into the file and deletes it, unless a reader's lock is left.
  if (guard_) set_readers_lock(*guard_, F_UNLCK);
  readers_.clear();
  writer_.reset();
  guard_.reset();
  ++generation_;
}

void Database::examine_file() {
  struct stat now {};
  if (::stat(path_.c_str(), &now) != 0) {
    throw PathError(errno, fmt::format("{}: cannot read: {}", name_, system_reason()),
                    "check the path and its permissions");
  }
  const bool is_same_file = opened_ && now.st_dev == opened_->st_dev && now.st_ino == opened_->st_ino;
  if (opened_ && !is_immutable_) {
    if (is_same_file) return;
    // Changes would go to a file that no longer has a name, and its log would not fit the new one.
    throw std::runtime_error(name_ + " was replaced by another file while it was open; open it again");
  }
  if (is_same_file && now.st_mtim.tv_sec == opened_->st_mtim.tv_sec &&
      now.st_mtim.tv_nsec == opened_->st_mtim.tv_nsec && !has_journal(path_))
    return;

  close_connections();
  const auto may_write = [](const fs::path& path) {
    return ::faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS) == 0;
  };
  is_writable_ = may_write(path_) && may_write(path_.parent_path());
  // Reading needs a log's files to be there or to be made. A reader who may not write must not make them,
  // since the owner could then not write to them.
  is_immutable_ = !is_writable_ && !has_journal(path_);
  opened_ = now;
}

std::unique_ptr<sql::Connection> Database::connect(bool is_writer) {
  const std::string uri = kind_ == Kind::memory  ? ":memory:"
                          : kind_ == Kind::draft ? draft_uri(path_)
                          : is_immutable_        ? uri_of(path_, "mode=ro&immutable=1")
                                                 : uri_of(path_, is_writable_ ? "mode=rw" : "mode=ro");
  auto connection = std::make_unique<sql::Connection>(uri, name_);
  connection->script("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA secure_delete = ON");
  if (is_writer)  // The cache's size is in KiB.
    connection->script(fmt::format("PRAGMA cache_size = -65536; PRAGMA max_page_count = {}", sql::max_pages));
  if (kind_ == Kind::draft) connection->script("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
  if (!is_shared()) return connection;

  connection->script("PRAGMA synchronous = EXTRA; PRAGMA journal_size_limit = 16777216");
  // SQLite would read the missing end of the last page as zeros.
  if (fs::file_size(path_) % static_cast<std::uint64_t>(connection->integer("PRAGMA page_size")) != 0 &&
      !has_journal(path_))
    connection->damaged("it is cut short");
  if (kind_ == Kind::live && is_writable_) connection->use_write_ahead_log(!is_on_network(path_));
  connection->integer("PRAGMA schema_version");  // The first read opens any log.
  const bool has_log = connection->integer("SELECT journal_mode = 'wal' FROM pragma_journal_mode") == 1;
  // POSIX drops all of a process's locks on a file when any code in it closes that file, as copying it does.
  // Another process could then take itself for the last, and delete the log with changes still going into it.
  // A lock that belongs to the descriptor prevents that.
  if (has_log && !guard_) set_readers_lock(guard_.emplace(path_, O_RDONLY, name_), F_RDLCK);
  return connection;
}

Database::Lease::Lease(Database& database, bool is_writer) : database_(database) {
  if (is_writer) writing_ = std::unique_lock(database.writer_mutex_);
  const std::lock_guard lock(database.mutex_);
  if (database.is_shared()) database.examine_file();
  if (is_writer) {
    connection_ = std::move(database.writer_);
  } else if (!database.readers_.empty()) {
    connection_ = std::move(database.readers_.back());
    database.readers_.pop_back();
  }
  if (!connection_) connection_ = database.connect(is_writer);
  generation_ = database.generation_;
}

Database::Lease::~Lease() {
  connection_->roll_back();
  const std::lock_guard lock(database_.mutex_);
  if (generation_ != database_.generation_) return;
  if (writing_) {
    database_.writer_ = std::move(connection_);
  } else {
    database_.readers_.push_back(std::move(connection_));
  }
}

}  // namespace adlda
