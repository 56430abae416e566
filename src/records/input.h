#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "io/file_guard.h"
#include "options/table.h"
#include "records/record.h"
#include "records/times.h"

namespace adlda {

struct Input;
class ParquetFile;
class Table;

/// In the order of Separator's values.
constexpr std::string_view separator_bytes = ",;\t|\x01";
constexpr char hive_separator = '\x01';

/// Records that a program holds in memory, in place of a file.
struct SuppliedRecords {
  std::function<std::unique_ptr<RecordReader>(const Input&)> open;
  bool is_table = false;  // Whether they are processed and checked like a table's rows.
  std::shared_ptr<const std::vector<std::string>> columns{};  // For a count matrix: the word of each column.
};

/// What a job is given: its options, and the text that it reads.
struct Input : Options {
  std::vector<std::string> paths{};  // Files, folders, "-", or names in `supplied`.
  /// All of the job's files are opened under it. A copy of the input, as for held-out text, shares it.
  std::shared_ptr<FileGuard> guard = std::make_shared<FileGuard>();
  std::map<std::string, SuppliedRecords> supplied{};
  // Word lists passed in memory, in addition to those in files.
  std::vector<std::string> stop_words{};
  std::vector<std::string> whole_words{};
  std::string earlier_trends{};  // The text of a result of trends, in place of its file.

  /// Logs that a program holds in memory, by the name that an option has in place of a file's.
  std::map<std::string, std::function<std::unique_ptr<Table>()>> supplied_logs{};
  /// Decodes Parquet in place of the Arrow that the build may have.
  std::function<std::unique_ptr<ParquetFile>(const std::string& path)> open_parquet{};

  bool needs_times = true;      // Otherwise a file may lack the time column.
  bool needs_ids = false;       // Whether a log will name the records, so that their row numbers may not do.
  bool may_name_users = false;  // Whether they are queries, which a log joins by their ids.
  bool reads_authors = false;   // Whether they are candidates, which are not offered to their authors.
  bool is_resumed = false;  // If so, the files were accepted before, and nothing more is asked about them.
  /// Whether fastText's marks count in a file whose start has none. A run that took them for words
  /// must resume so.
  bool reads_late_marks = true;
  Clock clock = Clock::universal;
};

/// Posts that are pooled have their group for an author.
inline bool wants_authors(const Input& input) { return input.reads_authors && !input.has(opt::group_by); }

inline bool has_log(const Options& options) {
  return options.has(opt::clicks) || options.has(opt::exclude) || options.has(opt::truth);
}

}  // namespace adlda
