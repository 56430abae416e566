#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/names.h"
#include "records/record.h"
#include "records/times.h"

namespace adlda {

enum class Format { tokens, plda, vw, ldac, uci, mm, mallet, csv, tsv, jsonl, json, files, parquet };
constexpr std::array<std::string_view, 13> names_of(Format /*tag*/) {
  return {"tokens", "plda", "vw",    "ldac", "uci",   "mm",     "mallet",
          "csv",    "tsv",  "jsonl", "json", "files", "parquet"};
}

enum class Separator { comma, semicolon, tab, bar, hive };
constexpr std::array<std::string_view, 5> names_of(Separator /*tag*/) {
  return {"comma", "semicolon", "tab", "bar", "hive"};
}
/// In the same order.
constexpr std::string_view separator_bytes = ",;\t|\x01";
constexpr char hive_separator = '\x01';

enum class Quoting { standard, backslash, none };
constexpr std::array<std::string_view, 3> names_of(Quoting /*tag*/) {
  return {"standard", "backslash", "none"};
}

enum class BadRecords { stop, empty };
constexpr std::array<std::string_view, 2> names_of(BadRecords /*tag*/) { return {"stop", "empty"}; }

class Messages;
struct ReadOptions;
struct TokenizerSettings;

/// Opens records that a program holds.
using OpenSupplied =
    std::function<std::unique_ptr<RecordReader>(const ReadOptions&, const TokenizerSettings&, Messages&)>;

/// How files become records.
struct ReadOptions {
  std::vector<std::string> paths;  // Files, folders, or "-".
  std::map<std::string, OpenSupplied>
      supplied;                  // Those of `paths` that are no files, but only names for messages.
  std::string skipped_folder;    // The command's own output, which may lie in one of the folders.
  std::optional<Format> format;  // Otherwise from each file's name.
  std::string encoding = "UTF-8";
  std::string vocabulary_file;
  std::string text_column = "text";
  std::string id_column;  // If empty, "id" where there is one.
  std::string group_column;
  std::string time_column;
  bool needs_times = true;  // Otherwise a file may lack that column.
  TimeOptions times;
  bool no_header = false;
  std::optional<Separator> separator;
  std::optional<Quoting> quoting;
  BadRecords bad_records = BadRecords::stop;
  /// For a log of pairs: the columns that may fill each field of a record, in place of those above.
  std::vector<std::pair<std::string, std::string Record::*>> other_columns;
};

}  // namespace adlda
