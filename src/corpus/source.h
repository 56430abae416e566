#pragma once

#include <memory>
#include <optional>

#include "corpus/file_list.h"
#include "corpus/format_hints.h"
#include "corpus/read_options.h"
#include "corpus/record.h"
#include "corpus/text_settings.h"

namespace adlda {

/// The records of all the files and folders that a command names, as one stream. Only rank 0 has one.
class Source final : public RecordReader {
 public:
  /// Checks that every path is there. `inherited` are the settings of a model that the text is for.
  Source(ReadOptions read, const TextOptions& text, const TextSettings* inherited, Messages& messages,
         ListWatch& watch);

  const TextSettings& settings() const { return settings_; }
  /// The column by which records are pooled; empty if they are not.
  const std::string& group_column() const { return options_.group_column; }

  /// Whether words are to be learned from these records before they are tokenised.
  bool is_to_learn_from() const { return is_to_learn_from_; }

  bool next(Record& record) override;
  bool ready() const override { return !current_ || current_->ready(); }

 private:
  void adopt_prepared(const std::string& path, std::optional<TextSettings>& inherited, bool may_grow);
  void open_next();
  bool next_in_file(Record& record);

  ReadOptions options_;
  std::vector<ListedFile> files_;
  Messages& messages_;
  TextSettings settings_;
  std::size_t num_prepared_ = 0;
  bool is_to_learn_from_ = false;

  std::size_t num_opened_ = 0;
  std::unique_ptr<RecordReader> current_;
  std::optional<FormatHints> hints_;
  bool has_word_lists_ = false;  // Whether a text of the current file may be a list of quoted words.
  std::uint64_t num_bad_records_ = 0;
  std::string first_bad_record_;
};

}  // namespace adlda
