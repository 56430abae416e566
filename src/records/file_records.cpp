#include "records/file_records.h"

#include <fmt/ranges.h>

#include "records/format_hints.h"
#include "records/formats/file_layout.h"
#include "records/formats/formats.h"

namespace adlda {
namespace {

class FileRecords final : public RecordReader {
 public:
  FileRecords(std::unique_ptr<RecordReader> reader, FileLayout layout, std::optional<FormatHints> hints)
      : reader_(std::move(reader)), layout_(std::move(layout)), hints_(std::move(hints)) {}

  bool next(Record& record) override {
    try {
      if (!reader_->next(record)) {
        if (hints_) hints_->conclude();
        return false;
      }
    } catch (const BadRecord& bad) {
      if (!layout_.skips_bad_records || !reader_->can_skip_records()) throw;
      record.text.clear();
      record.counted.clear();
      record.time.clear();
      record.error = why_unread(bad);
      return true;
    }
    if (layout_.has_word_lists) {
      if (const auto words = quoted_words(record.text)) record.text = fmt::to_string(fmt::join(*words, " "));
    }
    if (hints_) hints_->look_at(record);
    return true;
  }

  bool ready() const override { return reader_->ready(); }

  CutRow cutter(FileLayout& layout) override {
    if (hints_ && !hints_->has_concluded()) return nullptr;
    return reader_->cutter(layout = layout_);
  }

 private:
  std::unique_ptr<RecordReader> reader_;
  FileLayout layout_;
  std::optional<FormatHints> hints_;
};

}  // namespace

std::unique_ptr<RecordReader> open_file(const ListedFile& file, bool is_first, const Input& input,
                                        RecordRules rules, Messages& messages) {
  const auto supplied = input.supplied.find(file.path);
  const bool is_supplied = supplied != input.supplied.end();
  if (is_supplied && !supplied->second.is_table) return supplied->second.open(input);
  FileLayout layout;
  layout.path = file.path;
  layout.format = is_supplied ? Format::csv : format_of(file.path, input);
  layout.has_word_lists = has_columns(layout.format) && rules.unwraps_word_lists;
  layout.skips_bad_records = input[opt::bad_records] != BadRecords::stop;
  std::optional<FormatHints> hints;
  // With one document per file, only the first file gets hints, to avoid a flood of warnings.
  if (layout.format != Format::files || is_first)
    hints.emplace(file.path, layout.format, input, rules.must_be_tokens, messages);
  return std::make_unique<FileRecords>(
      is_supplied ? supplied->second.open(input) : open_format(layout.format, file, input, messages), layout,
      std::move(hints));
}

std::unique_ptr<RecordReader> open_rows(const FileLayout& layout, std::string_view rows, const Input& input) {
  static Messages silence;  // The reader of the file has said all that there is to say.
  return std::make_unique<FileRecords>(open_format(layout, rows, input, silence), layout, std::nullopt);
}

std::string why_unread(const BadRecord& bad) {
  return spell_options(bad.place_and_cause(), [](std::string_view id, auto) { return std::string(id); });
}

}  // namespace adlda
