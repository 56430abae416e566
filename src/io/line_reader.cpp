#include "io/line_reader.h"

#include <simdjson.h>

#include <algorithm>
#include <utility>

#include "base/white_space.h"
#include "io/decoding.h"
#include "io/limits.h"

namespace adlda {
namespace {

std::unique_ptr<File> open_text(const std::string& path, FileGuard& guard) {
  auto file = std::make_unique<File>(File::input(path, guard));
  if (path != "-" && std::filesystem::is_directory(path))
    throw InputError(path + " is a folder", "name a file");
  return file;
}

}  // namespace

LineReader::LineReader(const std::string& path, FileGuard& guard, std::string encoding,
                       const OptionSpec& encoding_option)
    : file_(open_text(path, guard)),
      encoding_(std::move(encoding)),
      encoding_option_(&encoding_option),
      stream_(decoded(decompressed(*file_), encoding_, file_->name())),
      place_{file_->name(), 0} {}

LineReader LineReader::of_cut(std::string_view lines, std::string name, std::string encoding) {
  LineReader reader;
  reader.chunk_ = lines;
  reader.place_.file = std::move(name);
  reader.encoding_ = std::move(encoding);
  return reader;
}

std::optional<std::string_view> LineReader::next_cut_line() {
  if (chunk_.empty()) return std::nullopt;
  ByteReader in(chunk_);
  const std::uint64_t number = in.varint();
  place_.line = number == 0 ? place_.line + 1 : number;
  const std::string_view line = in.string();
  chunk_ = in.rest();
  return line;
}

bool LineReader::cut(Bytes& lines) {
  const auto line = next_unchecked();
  if (line) cut_line(lines, place_.line, *line);
  return line.has_value();
}

// CR alone ends lines only if it ends the first line and most others in the file's first chunk. Otherwise a
// stray CR is white space inside a document, and splitting there would shift every later row. Plain text
// needs a larger majority than a table, whose rows would show such a shift by their widths.
void LineReader::choose_line_end() {
  line_end_ = '\n';
  if (chunk_.find('\r') == std::string_view::npos || file_->would_block()) return;
  std::size_t lone_crs = 0;
  std::size_t lfs = 0;
  bool is_quoted = false;
  for (std::size_t at = 0; at < chunk_.size(); ++at) {
    if (has_quoted_cells_ && chunk_[at] == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    if (chunk_[at] == '\n' && lone_crs == 0) return;
    lfs += chunk_[at] == '\n' ? 1 : 0;
    lone_crs += chunk_[at] == '\r' && chunk_.substr(at + 1, 1).find_first_not_of("\r\n") == 0 ? 1 : 0;
  }
  if (lone_crs > (has_quoted_cells_ ? lfs : 3 * lfs)) line_end_ = '\r';
}

void LineReader::expect_quoted_cells() {
  has_quoted_cells_ = true;
  if (started_) choose_line_end();
}

void LineReader::check_cr_line(std::string_view line) {
  for (const char byte : line) {
    if (has_quoted_cells_ && byte == '"') is_in_quotes_ = !is_in_quotes_;
    if (byte == '\n' && !is_in_quotes_)
      throw InputError(place_, "the lines end with CR at first and with LF here",
                       "save the file with one kind of line end");
  }
}

bool LineReader::refill() {
  if (!ended_) chunk_ = stream_->next();
  ended_ = chunk_.empty();
  if (!std::exchange(started_, true)) choose_line_end();
  // Blank lines do not count: most formats skip them, and would then block before earlier results are
  // written.
  const std::string_view whole_lines = chunk_.substr(0, chunk_.rfind(line_end_) + 1);
  bytes_after_text_ = chunk_.size() - (whole_lines.find_last_not_of(" \t\r\n") + 1);
  return !ended_;
}

std::optional<std::string_view> LineReader::next_unchecked() {
  if (!stream_) return next_cut_line();
  spanning_.clear();
  ++place_.line;
  std::size_t end = 0;
  while ((end = chunk_.find(line_end_)) == std::string_view::npos) {
    if (spanning_.size() + chunk_.size() > max_record_bytes) {
      throw InputError(place_,
                       fmt::format("the line is longer than the limit of {} MiB", max_record_bytes >> 20),
                       "put each document on a line of its own");
    }
    spanning_.append(std::exchange(chunk_, {}));
    if (!refill()) break;
  }
  std::string_view line = chunk_.substr(0, end);
  if (!ended_) chunk_.remove_prefix(end + 1);
  if (!spanning_.empty()) line = spanning_.append(line);
  while (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);  // On any line, for files joined by cat.
  if (ended_ && line.empty()) {
    --place_.line;
    return std::nullopt;
  }
  if (line.ends_with('\r')) line.remove_suffix(1);

  if (place_.line == 1 && line.starts_with("ADLDA") && line.find('\0') != std::string_view::npos) {
    throw InputError(place_, "this is a model, checkpoint or prepared corpus of adlda, and not text",
                     "name a text file, or a prepared corpus that is neither compressed nor piped");
  }
  if (line_end_ == '\r') check_cr_line(line);
  return line;
}

void LineReader::check(std::string_view text, const FileLine& at) const {
  if (!encoding_.empty() && !simdjson::validate_utf8(text)) {
    throw BadRecord(at, fmt::format("the line is not valid {}", encoding_),
                    fmt::format("save the file as UTF-8, or name its encoding with {}, such as {}",
                                *encoding_option_, encoding_option_->set_to("gb18030")));
  }
  if (text.find('\0') != std::string_view::npos) {
    throw BadRecord(
        at,
        "the line holds a NUL byte, so the file is not plain text, or is UTF-16 without a byte-order mark",
        fmt::format("remove the byte, or pass {}", encoding_option_->set_to("utf-16le")));
  }
}

std::optional<std::string_view> LineReader::next() {
  const auto line = next_unchecked();
  if (line) check(*line, place_);
  return line;
}

std::string_view LineReader::peek() {
  if (!stream_) return {};
  if (chunk_.empty()) refill();
  return chunk_;
}

void LineReader::skip(std::size_t bytes) {
  place_.line += static_cast<std::uint64_t>(std::ranges::count(chunk_.substr(0, bytes), line_end_));
  chunk_.remove_prefix(bytes);
}

bool LineReader::next_fields(std::vector<std::string_view>& fields) {
  while (const auto line = next()) {
    split_fields(*line, fields);
    if (!fields.empty()) return true;
  }
  return false;
}

bool LineReader::ready() const {
  return !started_ || ended_ || chunk_.size() > bytes_after_text_ || !file_->would_block();
}

void LineReader::fail(std::string_view cause, std::string_view remedy) const {
  throw BadRecord(place_, cause, remedy);
}

}  // namespace adlda
