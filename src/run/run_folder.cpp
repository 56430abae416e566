#include "run/run_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <sstream>

#include "base/machine.h"
#include "options/table.h"

namespace adlda {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_owner_bytes = 300;

std::vector<fs::path> files_in(const fs::path& folder, std::string_view extension) {
  std::error_code error;
  std::vector<fs::path> files(fs::directory_iterator(folder, error), {});
  if (error && error != std::errc::no_such_file_or_directory)
    throw PathError(error.value(), fmt::format("{}: {}", folder.string(), error.message()),
                    "check its permissions");
  std::erase_if(files, [&](const fs::path& file) { return file.extension() != extension; });
  return files;
}

/// Removes the half-written files of a killed run.
void remove_drafts(const fs::path& folder, std::string_view start) {
  for (const fs::path& draft : files_in(folder, AtomicFile::draft_extension)) {
    if (draft.filename().string().starts_with(start)) fs::remove(draft);
  }
}

/// `owner` is the lock file's text. A process on another host cannot be checked, so it counts as alive.
bool may_be_alive(const std::string& owner) {
  std::istringstream words(owner);
  std::string word;
  pid_t process = 0;
  std::string host;
  if (!(words >> word >> process >> word >> host)) return false;
  return host != host_name() || (process != ::getpid() && (::kill(process, 0) == 0 || errno != ESRCH));
}

}  // namespace

RunFolder::RunFolder(fs::path path, bool resume, bool take_over, FileGuard& guard, Messages& messages)
    : path_(std::move(path)), guard_(guard) {
  if (take_over && !resume)
    throw InputError(fmt::format("{} goes with {}", opt::take_over, opt::resume), "add that too");
  std::error_code error;
  created_ = fs::create_directories(path_, error);
  if (error)
    throw InputError(fmt::format("{}: cannot make the folder: {}", path_.string(), error.message()),
                     fmt::format("choose another {}", opt::run_folder));
  lock(take_over, messages);
  try {
    check_contents(resume);
    remove_drafts(path_ / checkpoints_name, "sweep-");
  } catch (...) {
    release();
    throw;
  }
}

RunFolder::~RunFolder() { release(); }

void RunFolder::release() {
  std::error_code ignored;
  if (is_owner()) fs::remove(path_ / lock_name, ignored);
  if (created_) fs::remove(path_, ignored);  // Only if it is still empty.
}

bool RunFolder::try_lock(bool take_over, Messages& messages) {
  if (::flock(lock_->descriptor(), LOCK_EX | LOCK_NB) == 0) return true;
  if (errno == EWOULDBLOCK) return false;
  const std::string reason = system_reason();
  const bool is_free = !may_be_alive(lock_->read_at(0, max_owner_bytes));
  if (is_free || !take_over) {
    messages.warn(
        fmt::format("{} cannot be locked ({}), so only the name in its {} keeps a second run out; after a "
                    "crash on another host, resume with {}",
                    path_.string(), reason, lock_name, opt::take_over));
  }
  return is_free;
}

void RunFolder::lock(bool take_over, Messages& messages) {
  while (!is_owner()) {  // The file may have been removed between opening and locking it.
    lock_.emplace(path_ / lock_name, O_RDWR | O_CREAT, path_.string());
    if (try_lock(take_over, messages)) continue;
    if (!take_over) {
      throw InputError(
          fmt::format("{} is in use by another run ({})", path_.string(), lock_->read_at(0, max_owner_bytes)),
          fmt::format("wait for it, stop it, or pass {} {} if it has lost its mpirun", opt::resume,
                      opt::take_over));
    }
    fs::remove(path_ / lock_name);
  }
  if (::ftruncate(lock_->descriptor(), 0) == 0)
    lock_->write(fmt::format("process {} on {}", ::getpid(), host_name()));
}

// Ownership is tied to the lock file's inode, which cannot be reused while the owner keeps it open.
bool RunFolder::is_owner() const {
  struct stat held {};
  struct stat named {};
  return lock_ && ::fstat(lock_->descriptor(), &held) == 0 &&
         ::stat((path_ / lock_name).c_str(), &named) == 0 && held.st_ino == named.st_ino &&
         held.st_dev == named.st_dev;
}

void RunFolder::check_owner() const {
  if (!is_owner())
    throw std::runtime_error(path_.string() +
                             " was taken over by another run, or removed; this run writes nothing more");
}

void RunFolder::commit(AtomicFile& file) const {
  file.sync();
  check_owner();
  file.commit();
}

/// Metrics alone do not count as a run: they are left by one that died before its first checkpoint.
void RunFolder::check_contents(bool resume) const {
  if (!resume && (fs::exists(model_path()) || !checkpoints().empty()))
    throw InputError(
        path_.string() + " already holds a run",
        fmt::format("pass {} to continue it, or choose another {}", opt::resume, opt::run_folder));
  const fs::path metrics = path_ / metrics_file_name;
  if (checkpoints().empty() && fs::exists(metrics) && !is_own_file(metrics))
    throw InputError(metrics.string() + " is not a run's, and would be replaced", "write to another place");
}

fs::path RunFolder::model_path() const { return path_ / model_file_name; }

fs::path RunFolder::checkpoint_path(std::uint64_t sweep) const {
  return path_ / checkpoints_name / fmt::format("sweep-{:010}.checkpoint", sweep);
}

std::vector<fs::path> RunFolder::checkpoints() const {
  std::vector<fs::path> files = files_in(path_ / checkpoints_name, ".checkpoint");
  std::erase_if(files, [](const fs::path& file) { return !file.filename().string().starts_with("sweep-"); });
  std::ranges::sort(files, std::greater{});
  return files;
}

}  // namespace adlda
