#pragma once

#include <memory>

#include "io/line_reader.h"
#include "records/file_list.h"
#include "records/input.h"
#include "records/record.h"

namespace adlda {

class TextFormat : public RecordReader {
 public:
  explicit TextFormat(LineReader lines) : lines_(std::move(lines)) {}
  bool ready() const override { return lines_.ready(); }

 protected:
  /// A count or weight: a number from 0 to `max_count`.
  double count_from(std::string_view field) const;
  /// A whole number from `first` to `last`. `what` names it in a message.
  std::uint64_t number_from(std::string_view field, std::string_view what, std::uint64_t first,
                            std::uint64_t last) const;

  LineReader lines_;
  std::vector<std::string_view> fields_;
};

/// A format in which each line stands alone.
class LineFormat : public TextFormat {
 public:
  using TextFormat::TextFormat;
  CutRow cutter(FileLayout& layout) override;
};

std::unique_ptr<RecordReader> open_line_format(Format format, LineReader lines, const Input& input);
std::unique_ptr<RecordReader> open_triples(Format format, LineReader lines, const Input& input);
std::unique_ptr<RecordReader> open_whole_file(const ListedFile& file, const Input& input);

/// The tag in what precedes a VW example's first bar: the last word, if it starts with ' or touches the bar.
std::string_view vw_tag(std::string_view head);

Format format_of(const std::string& path, const Input& input);
bool has_columns(Format format);
std::unique_ptr<RecordReader> open_format(Format format, const ListedFile& file, const Input& input,
                                          Messages& messages);
/// The records of rows that were cut from a file.
std::unique_ptr<RecordReader> open_format(const FileLayout& layout, std::string_view rows, const Input& input,
                                          Messages& messages);

}  // namespace adlda
