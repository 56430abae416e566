#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "corpus/text_settings.h"
#include "io/file_list.h"
#include "records/input.h"
#include "records/record.h"

namespace adlda {

/// The records of all the files and folders that a command names, as one stream. Only rank 0 has one.
class Source final : public RecordReader {
 public:
  /// Checks that every path is there. `inherited` are the settings of a model that the text is for.
  /// With several threads, as many files are decompressed and parsed side by side.
  Source(ReadOptions read, const TextOptions& text, const TextSettings* inherited, Messages& messages,
         ListWatch& watch, std::size_t num_threads = 1);

  const TextSettings& settings() const { return settings_; }
  /// The column by which records are pooled; empty if they are not.
  const std::string& group_column() const { return options_.group_column; }

  /// Whether words are to be learned from these records before they are tokenised.
  bool is_to_learn_from() const { return is_to_learn_from_; }

  bool next(Record& record) override;
  bool ready() const override { return open_.empty() || open_.front()->ready(); }

 private:
  void adopt_prepared(const std::string& path, std::optional<TextSettings>& inherited, bool may_grow);
  void open_files();

  ReadOptions options_;
  std::vector<ListedFile> files_;
  Messages& messages_;
  TextSettings settings_;
  std::size_t max_open_;
  std::size_t num_prepared_ = 0;
  bool is_to_learn_from_ = false;

  std::size_t num_opened_ = 0;
  std::deque<std::unique_ptr<RecordReader>> open_;  // The one that is being read, and those that read ahead.
  std::uint64_t num_bad_records_ = 0;
  std::string first_bad_record_;
};

}  // namespace adlda
