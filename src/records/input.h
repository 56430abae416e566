#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "options/table.h"
#include "records/record.h"

namespace adlda {

/// In the order of Separator's values.
constexpr std::string_view separator_bytes = ",;\t|\x01";
constexpr char hive_separator = '\x01';

/// Records that a program holds in memory, in place of a file.
struct SuppliedRecords {
  std::function<std::unique_ptr<RecordReader>()> open;
  bool is_table = false;  // Whether they are processed and checked like a table's rows.
  std::shared_ptr<const std::vector<std::string>> columns{};  // For a count matrix: the word of each column.
};

/// What a job is given: its options, and the text that it reads.
struct Input : Options {
  std::vector<std::string> paths{};  // Files, folders, "-", or names in `supplied`.
  std::map<std::string, SuppliedRecords> supplied{};
  // Word lists passed in memory, in addition to those in files.
  std::vector<std::string> stop_words{};
  std::vector<std::string> whole_words{};
  std::string earlier_trends{};  // The text of a result of trends, in place of its file.

  bool needs_times = true;  // Otherwise a file may lack the time column.
  /// For user-item logs: candidate column names for each record field, replacing those that options name.
  std::vector<std::pair<std::string, std::string Record::*>> other_columns{};
};

}  // namespace adlda
