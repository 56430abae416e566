#include "records/file_records.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "corpus/prepared.h"
#include "records/format_hints.h"
#include "records/formats/formats.h"
#include "records/quoted_words.h"

namespace adlda {
namespace {

class FileRecords final : public RecordReader {
 public:
  FileRecords(std::unique_ptr<RecordReader> reader, const std::string& name, Format format, bool gives_hints,
              const ReadOptions& options, const TokenizerSettings& tokenizer, Messages& messages)
      : bad_records_(options.bad_records),
        reader_(std::move(reader)),
        has_word_lists_(has_columns(format) && tokenizer.rules > first_rules) {
    if (gives_hints) hints_.emplace(name, format, options, tokenizer.kind, messages);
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
      record.error = bad.place_and_cause();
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

std::unique_ptr<RecordReader> open_records(const ListedFile& file, bool is_first, const ReadOptions& options,
                                           const TokenizerSettings& tokenizer, Messages& messages) {
  if (file.is_supplied) return options.supplied.at(file.path)(options, tokenizer, messages);
  if (is_prepared(file.path) || file.path.ends_with(".corpus"))
    return std::make_unique<PreparedReader>(file.path);
  const Format format = format_of(file.path, options);
  // One warning for each of a million small files would help nobody.
  return std::make_unique<FileRecords>(open_format(format, file, options, messages), file.path, format,
                                       format != Format::files || is_first, options, tokenizer, messages);
}

std::unique_ptr<RecordReader> as_table_rows(std::unique_ptr<RecordReader> rows, const std::string& name,
                                            const ReadOptions& options, const TokenizerSettings& tokenizer,
                                            Messages& messages) {
  return std::make_unique<FileRecords>(std::move(rows), name, Format::csv, true, options, tokenizer,
                                       messages);
}

}  // namespace adlda
