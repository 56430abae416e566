#include "records/file_records.h"

#include <fmt/ranges.h>

#include "records/format_hints.h"
#include "records/formats/formats.h"

namespace adlda {
namespace {

class FileRecords final : public RecordReader {
 public:
  FileRecords(std::unique_ptr<RecordReader> reader, const std::string& name, Format format, bool gives_hints,
              const Input& input, RecordRules rules, Messages& messages)
      : bad_records_(input[opt::bad_records]),
        reader_(std::move(reader)),
        has_word_lists_(has_columns(format) && rules.unwraps_word_lists) {
    if (gives_hints) hints_.emplace(name, format, input, rules.must_be_tokens, messages);
  }

  bool next(Record& record) override {
    try {
      if (!reader_->next(record)) {
        if (hints_) hints_->conclude();
        return false;
      }
    } catch (const BadRecord& bad) {
      if (bad_records_ == BadRecords::stop || !reader_->can_skip_records()) throw;
      record.text.clear();
      record.counted.clear();
      record.time.clear();
      record.error =
          spell_options(bad.place_and_cause(), [](std::string_view id, auto) { return std::string(id); });
      return true;
    }
    if (has_word_lists_) {
      if (const auto words = quoted_words(record.text)) record.text = fmt::to_string(fmt::join(*words, " "));
    }
    if (hints_) hints_->look_at(record);
    return true;
  }

  bool ready() const override { return reader_->ready(); }

 private:
  BadRecords bad_records_;
  std::unique_ptr<RecordReader> reader_;
  std::optional<FormatHints> hints_;
  bool has_word_lists_;  // Whether a text may be a list of quoted words.
};

}  // namespace

std::unique_ptr<RecordReader> open_file(const ListedFile& file, bool is_first, const Input& input,
                                        RecordRules rules, Messages& messages) {
  if (input.supplied.contains(file.path)) {
    const SuppliedRecords& supplied = input.supplied.at(file.path);
    if (!supplied.is_table) return supplied.open(input);
    return std::make_unique<FileRecords>(supplied.open(input), file.path, Format::csv, true, input, rules,
                                         messages);
  }
  const Format format = format_of(file.path, input);
  // With one document per file, only the first file gets hints, to avoid a flood of warnings.
  return std::make_unique<FileRecords>(open_format(format, file, input, messages), file.path, format,
                                       format != Format::files || is_first, input, rules, messages);
}

}  // namespace adlda
