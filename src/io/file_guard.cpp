#include "io/file_guard.h"

#include <fmt/format.h>

#include "base/errors.h"

namespace adlda {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_replacing(const fs::path& output, const fs::path& input) {
  throw InputError(fmt::format("writing to {} would replace {}, which this command also uses",
                               output.string(), input.string()),
                   "write to another place");
}

}  // namespace

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code ignored;  // Opening the path will report it.
  if (fs::exists(a, ignored)) return fs::is_regular_file(a, ignored) && fs::equivalent(a, b, ignored);
  const auto resolved = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  return a.filename() == b.filename() && resolved(a) == resolved(b);
}

void FileGuard::reads(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  const fs::path& input = inputs_.emplace_back(path == "-" ? "/dev/stdin" : path);
  if (has_standard_output_ && is_same_file("/dev/stdout", input)) {
    throw InputError(fmt::format("standard output goes to {}, which this command reads", input.string()),
                     "write to another place");
  }
  for (const fs::path& output : outputs_) {
    if (is_same_file(output, input)) refuse_replacing(output, input);
  }
}

void FileGuard::writes(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  std::error_code missing;
  if (fs::exists(path, missing)) {
    for (const fs::path& input : inputs_) {
      if (is_same_file(path, input)) refuse_replacing(path, input);
    }
  }
  outputs_.push_back(path);
}

void FileGuard::reserve(const fs::path& path) {
  std::unique_lock lock(mutex_);
  for (const fs::path& output : outputs_) {
    if (is_same_file(path, output)) refuse_replacing(path, output);
  }
  lock.unlock();
  writes(path);
}

void FileGuard::release(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  std::erase(inputs_, path);
  std::erase(outputs_, path);
}

}  // namespace adlda
