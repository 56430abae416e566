#include "io/file.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <random>
#include <utility>

#include "base/errors.h"
#include "base/strings.h"
#include "io/own_files.h"

namespace adlda {
namespace {

namespace fs = std::filesystem;

template <class Call>
ssize_t retry_on_eintr(Call call) {
  ssize_t result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

/// N, if the path is /dev/fd/N or a link to it. Reopening it by name would lose its offset and mode.
std::optional<int> named_descriptor(fs::path path) {
  constexpr int max_links = 40;
  std::error_code error;
  for (int links = 0; links < max_links; ++links) {
    const fs::path folder = fs::absolute(path, error).parent_path();
    if (fs::equivalent(folder, "/dev/fd", error)) return parse_number<int>(path.filename().native());
    path = folder / fs::read_symlink(path, error);
    if (error) break;
  }
  return std::nullopt;
}

bool is_special(const fs::path& path) {
  std::error_code missing;
  return (fs::exists(path, missing) && !fs::is_regular_file(path, missing)) || named_descriptor(path);
}

File open_directly(const fs::path& path) {
  const auto descriptor = named_descriptor(path);
  return descriptor ? File::duplicate(*descriptor, path) : File(path, O_WRONLY | O_APPEND);
}

/// If a standard stream is closed, the next file opened gets its number and would receive its output.
int above_standard_streams(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO) return descriptor;
  const int moved = ::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  ::close(descriptor);
  return moved;
}

const fs::path& guarded(const fs::path& path, FileGuard& guard, std::string_view magic) {
  guard.writes(path);
  const auto refuse = [&](std::string_view what) {
    throw InputError(fmt::format("writing to {} would replace {}", path.string(), what),
                     "write to another place, or remove that file first");
  };
  if (is_special(path) || ::access(path.c_str(), R_OK) != 0) return path;
  if (is_beside_index(path)) refuse("a part of an index");
  if (magic != index_magic && is_index(path)) refuse("an index");
  const std::string held = File(path, O_RDONLY).read_at(0, model_magic.size());
  if (held != magic && held == model_magic) refuse("a model");
  if (held != magic && held == checkpoint_magic) refuse("a checkpoint");
  return path;
}

/// Renaming onto a symbolic link would replace the link and leave its target stale.
fs::path through_links(const fs::path& path) {
  std::error_code missing;
  return !is_special(path) && fs::is_regular_file(path, missing) ? fs::canonical(path) : path;
}

/// A writer locks its draft, so an unlocked draft was left behind by a killed process.
void remove_abandoned_drafts(const fs::path& path) {
  const std::string start = path.filename().string() + '.';
  const std::size_t name_size = start.size() + 8 + AtomicFile::draft_extension.size();
  std::error_code ignored;
  for (const fs::directory_entry& listed :
       fs::directory_iterator(fs::absolute(path).parent_path(), ignored)) {
    const fs::path& entry = listed.path();
    const std::string name = entry.filename();
    if (name.size() != name_size || !name.starts_with(start) || !name.ends_with(AtomicFile::draft_extension))
      continue;
    const int draft = ::open(entry.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (draft < 0) continue;
    if (::flock(draft, LOCK_EX | LOCK_NB) == 0) ::unlink(entry.c_str());
    ::close(draft);
  }
}

/// Gives a draft the owner, group, mode and access list of the file that it will replace, if there is one.
void copy_access(const fs::path& replaced, const File& draft) {
  struct stat status {};
  if (::stat(replaced.c_str(), &status) != 0) return;
  const int descriptor = draft.descriptor();
  // Only root may give a file away, but an owner may choose any of their own groups.
  const bool keeps_group = ::fchown(descriptor, status.st_uid, status.st_gid) == 0 ||
                           ::fchown(descriptor, static_cast<uid_t>(-1), status.st_gid) == 0;
  if (!keeps_group) {  // The writer's group must not gain what only the old group was allowed.
    ::fchmod(descriptor, (status.st_mode & 0707) | (status.st_mode & 07) << 3);
    return;
  }
  ::fchmod(descriptor, status.st_mode & 0777);
  constexpr const char* access_list = "system.posix_acl_access";
  std::array<char, 4096> entries{};
  const ssize_t size = ::getxattr(replaced.c_str(), access_list, entries.data(), entries.size());
  if (size > 0) ::fsetxattr(descriptor, access_list, entries.data(), static_cast<std::size_t>(size), 0);
}

/// Makes and locks a new draft of `path`, and sets `draft` to its name.
File open_draft(const fs::path& path, fs::path& draft, const std::string& shown_name) {
  remove_abandoned_drafts(path);
  for (;;) {
    draft = fmt::format("{}.{:08x}{}", path.string(), std::random_device{}(), AtomicFile::draft_extension);
    File file(draft, O_WRONLY | O_CREAT | O_EXCL, shown_name);
    retry_on_eintr([&] { return ::flock(file.descriptor(), LOCK_EX); });
    // Until it was locked, another writer could take it for an abandoned one.
    if (fs::exists(draft)) return file;
  }
}

}  // namespace

File::File(const fs::path& path, int flags, std::string name)
    : descriptor_(above_standard_streams(::open(path.c_str(), flags | O_CLOEXEC, 0666))),
      name_(name.empty() ? path.string() : std::move(name)) {
  if (descriptor_ >= 0) return;
  const int code = errno;
  if (code == ENOSPC) fail("write");
  const bool reading = (flags & O_ACCMODE) == O_RDONLY;
  throw PathError(code, fmt::format("{}: cannot {}: {}", name_, reading ? "read" : "write", system_reason()),
                  "check the path and its permissions");
}

File File::standard_output() { return duplicate(STDOUT_FILENO, "standard output"); }

File File::duplicate(int descriptor, std::string name) {
  File file(::fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), std::move(name));
  if (file.descriptor_ < 0) throw InputError(file.name_ + " is not open", "check the redirections");
  return file;
}

File File::input(const fs::path& path, FileGuard& guard) {
  File file = path == "-" ? duplicate(STDIN_FILENO, "standard input") : File(path, O_RDONLY);
  guard.reads(path);
  return file;
}

File File::temporary() {
  std::string path = fs::temp_directory_path() / "adlda-XXXXXX";
  const int descriptor = above_standard_streams(::mkstemp(path.data()));
  File file(descriptor, path + " (TMPDIR sets its folder)");
  if (descriptor < 0) file.fail("create");
  ::unlink(path.c_str());
  return file;
}

File::File(File&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)), name_(std::move(other.name_)) {}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void File::fail(std::string_view verb) const {
  const std::string_view remedy = errno == ENOSPC ? "; free some space and run the command again" : "";
  throw std::runtime_error(fmt::format("{}: cannot {}: {}{}", name_, verb, system_reason(), remedy));
}

std::uint64_t File::size() const {
  struct stat status {};
  if (::fstat(descriptor_, &status) != 0) fail("examine");
  return static_cast<std::uint64_t>(status.st_size);
}

bool File::would_block() const {
  pollfd request{descriptor_, POLLIN, 0};
  return ::poll(&request, 1, 0) == 0;
}

std::size_t File::read_some(std::span<char> buffer) {
  constexpr int patience_ms = 100;
  for (pollfd request{descriptor_, POLLIN, 0}; ::poll(&request, 1, patience_ms) <= 0;) {
    if (stop_signalled) throw StoppedOnRequest("while reading");
  }
  const ssize_t got = retry_on_eintr([&] { return ::read(descriptor_, buffer.data(), buffer.size()); });
  if (got < 0) fail("read");
  return static_cast<std::size_t>(got);
}

std::string File::read_at(std::uint64_t offset, std::size_t size) const {
  std::string bytes(size, '\0');
  std::size_t done = 0;
  while (done < size) {
    const ssize_t got = retry_on_eintr(
        [&] { return ::pread(descriptor_, &bytes[done], size - done, static_cast<off_t>(offset + done)); });
    if (got < 0) fail("read");
    if (got == 0) break;
    done += static_cast<std::size_t>(got);
  }
  bytes.resize(done);
  return bytes;
}

void File::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t put = retry_on_eintr([&] { return ::write(descriptor_, bytes.data(), bytes.size()); });
    if (put < 0) fail("write");
    bytes.remove_prefix(static_cast<std::size_t>(put));
  }
}

void File::sync() {
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail("write");  // EINVAL: a pipe, or no support.
}

AtomicFile::AtomicFile(const fs::path& path, FileGuard& guard, std::string_view magic)
    : guard_(guard),
      named_(guarded(path, guard, magic)),
      path_(through_links(path)),
      file_(is_special(path_) ? open_directly(path_) : open_draft(path_, draft_, path.string())) {
  if (draft_.empty()) return;
  removed_on_signal_.emplace(draft_.c_str());
  copy_access(path_, file_);
}

AtomicFile::~AtomicFile() {
  if (!draft_.empty()) ::unlink(draft_.c_str());
}

void AtomicFile::reserve(const fs::path& path, FileGuard& guard, std::string_view magic) {
  guard.reserve(path);
  std::error_code missing;
  if (fs::is_fifo(path, missing)) return;  // Its reader would see end of file after the trial.
  const AtomicFile trial(path, guard, magic);
}

void AtomicFile::write(std::string_view bytes) {
  constexpr std::size_t buffer_bytes = std::size_t{1} << 20;
  if (buffer_.size() + bytes.size() >= buffer_bytes) flush();
  if (bytes.size() >= buffer_bytes) return file_.write(bytes);
  buffer_.append(bytes);
}

void AtomicFile::deliver() {
  if (draft_.empty()) flush();
}

void AtomicFile::flush() {
  file_.write(buffer_);
  buffer_.clear();
}

void AtomicFile::overwrite_start(std::string_view bytes) {
  flush();
  if (draft_.empty()) throw InputError(file_.name() + " is no regular file", "name one for this format");
  ::lseek(file_.descriptor(), 0, SEEK_SET);
  file_.write(bytes);
  ::lseek(file_.descriptor(), 0, SEEK_END);
}

void AtomicFile::sync() {
  flush();
  file_.sync();
}

void AtomicFile::commit() {
  sync();
  if (draft_.empty()) return;
  fs::rename(draft_, path_);
  removed_on_signal_.reset();
  draft_.clear();
  guard_.release(named_);
  File(fs::absolute(path_).parent_path(), O_RDONLY | O_DIRECTORY).sync();  // Makes the rename durable.
}

void write_file(const std::filesystem::path& path, std::string_view text, FileGuard& guard) {
  AtomicFile file(path, guard);
  file.write(text);
  file.commit();
}

}  // namespace adlda
