#pragma once

#include <memory>
#include <optional>

#include "corpus/format_hints.h"
#include "corpus/read_options.h"
#include "corpus/record.h"
#include "corpus/text_settings.h"

namespace adlda {

/// The records of all the files and folders that a command names, as one stream. Only rank 0 has one.
class Source final : public RecordReader {
 public:
  /// Checks that every path is there. `inherited` are the settings of a model that the text is for.
  Source(ReadOptions read, const TextOptions& text, const TextSettings* inherited, Messages& messages);

  const TextSettings& settings() const { return settings_; }
  /// The column by which records are pooled; empty if they are not.
  const std::string& group_column() const { return options_.group_column; }

  bool next(Record& record) override;
  bool ready() const override { return !current_ || current_->ready(); }

 private:
  void open_next();

  ReadOptions options_;  // With each folder replaced by its files.
  Messages& messages_;
  TextSettings settings_;

  std::size_t num_opened_ = 0;
  std::unique_ptr<RecordReader> current_;
  std::optional<FormatHints> hints_;
};

}  // namespace adlda
