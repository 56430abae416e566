#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "records/formats/file_layout.h"

namespace adlda {

/// A column to be read. In JSON and Parquet, `a.b` names a nested field. An empty name is no column.
struct Column {
  std::string name;
  /// If the column is required: the option that chooses another, for the message where it is missing.
  const OptionSpec* required_by = nullptr;
  /// Whether a list or an object is wanted as JSON. Otherwise a list's items are joined by spaces.
  bool keeps_structure = false;
  /// Whether a value that has no text counts as empty, and a repeated key is passed over. It is for a column
  /// that nobody has asked for.
  bool may_be_unreadable = false;
};

/// One row's values in the selected columns. A null is empty, and a column that is missing has no value.
using Row = std::vector<std::optional<std::string_view>>;

/// The rows of a CSV, TSV, JSON or Parquet file, or of a table in memory. Posts and logs are both read from
/// it.
class Table {
 public:
  virtual ~Table() = default;

  /// It has no names if the file is blank. Call it before `next`.
  virtual const TableHeader& header() = 0;
  /// Call it once, before `next`.
  virtual void select(std::span<const Column> columns) = 0;
  /// False at the end. `row` has a place for each selected column, and is valid until the next call. After a
  /// BadRecord it holds what could be read, and reading can go on.
  virtual bool next(Row& row) = 0;
  /// All of the last row's cells, for a table that is made of lines.
  virtual std::span<const std::string> cells() const { return {}; }
  /// Where the last row began.
  virtual const FileLine& place() const = 0;
  /// False if `next` would have to wait for the writer of a pipe.
  virtual bool ready() const { return true; }
  /// As for a RecordReader.
  virtual CutRow cutter(FileLayout& /*layout*/) { return nullptr; }
};

std::unique_ptr<Table> open_delimited(Format format, LineReader lines, const Options& options,
                                      const HeaderRule& rule, Messages& messages);
/// Its header has the keys of the first objects, or of all if `same_file` gives the lines a second time.
std::unique_ptr<Table> open_json(Format format, LineReader lines, const HeaderRule& rule,
                                 std::optional<LineReader> same_file = {});
/// Gives that `same_file`. A pipe cannot be read twice, and so gives nothing.
std::optional<LineReader> second_reader(const std::string& path, const Input& input);
/// These two read cut rows.
std::unique_ptr<Table> open_delimited(const FileLayout& layout, LineReader rows, const Options& options,
                                      Messages& messages);
std::unique_ptr<Table> open_json(const FileLayout& layout, LineReader rows);
std::unique_ptr<Table> open_parquet(const std::string& path, const Input& input);

/// Adds the columns that Hive and Spark keep in the names of a part's folders, as in
/// `date=2020-02-12/part-0`.
std::unique_ptr<Table> with_partitions(std::unique_ptr<Table> table, const std::string& path);

/// `text` with each %XX replaced by its byte.
std::string percent_decoded(std::string_view text);

}  // namespace adlda
