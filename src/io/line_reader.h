#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "io/byte_stream.h"
#include "options/table.h"

namespace adlda {

/// Appends a line for `LineReader::of_cut`. Its `number` is 0 if it goes on with the row of the line before.
inline void cut_line(Bytes& lines, std::uint64_t number, std::string_view text) {
  put_varint(lines, number);
  put_string(lines, text);
}

/// The lines of any text file that adlda reads: decompressed, as valid UTF-8, and without line ends or
/// byte-order marks.
class LineReader {
 public:
  /// In place of an encoding: the bytes are taken as they are, unless they start with a byte-order mark.
  static constexpr const char* any_bytes = "";

  /// "-" is standard input.
  LineReader(const std::string& path, FileGuard& guard, std::string encoding = "UTF-8",
             const OptionSpec& encoding_option = opt::encoding);

  /// The lines that `cut_line` has put into `lines`, with their numbers in the file `name`.
  static LineReader of_cut(std::string_view lines, std::string name, std::string encoding);

  /// For a table, before any line is read: line breaks between quotes then say nothing of how lines end.
  void expect_quoted_cells();

  /// Valid until the next call.
  std::optional<std::string_view> next();
  /// `next` in two steps, for a reader whose records span lines. `check` throws BadRecord.
  std::optional<std::string_view> next_unchecked();
  void check(std::string_view text, const FileLine& at) const;
  /// For readers that are not line-based: the next buffered bytes, unvalidated. Empty only at the end.
  std::string_view peek();
  /// Consumes `bytes` of what `peek` returned. `place` is then the last complete line consumed.
  void skip(std::size_t bytes);
  /// The white-space-separated fields of the next line that has any; false at the end.
  bool next_fields(std::vector<std::string_view>& fields);

  /// Appends the next line to `lines`, unchecked. False at the end.
  bool cut(Bytes& lines);
  /// Whether these are cut lines, and the last one has ended its row.
  bool is_at_cut() const { return !stream_ && !chunk_.starts_with('\0'); }

  /// False if `next` would have to wait for the writer of a pipe.
  bool ready() const;

  /// The line that `next` gave last.
  const FileLine& place() const { return place_; }
  /// Throws BadRecord.
  [[noreturn]] void fail(std::string_view cause, std::string_view remedy) const;

 private:
  LineReader() = default;
  std::optional<std::string_view> next_cut_line();
  bool refill();
  void choose_line_end();
  void check_cr_line(std::string_view line);

  std::unique_ptr<File> file_;
  std::string encoding_;
  const OptionSpec* encoding_option_ = &opt::encoding;  // For messages.
  std::unique_ptr<ByteStream> stream_;                  // Null for cut lines, which are all in `chunk_`.
  FileLine place_;
  std::string_view chunk_;
  std::size_t bytes_after_text_ = 0;  // What follows the chunk's last whole line that is not blank.
  std::string spanning_;              // A line that does not lie within one chunk.
  char line_end_ = '\n';
  bool has_quoted_cells_ = false;
  bool is_in_quotes_ = false;  // Followed only where lines end with CR.
  bool started_ = false;
  bool ended_ = false;
};

}  // namespace adlda
