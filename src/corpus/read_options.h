#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/names.h"

namespace adlda {

enum class Format { tokens, plda, vw, ldac, uci, mm, mallet, csv, tsv, jsonl };
constexpr std::array<std::string_view, 10> names_of(Format /*tag*/) {
  return {"tokens", "plda", "vw", "ldac", "uci", "mm", "mallet", "csv", "tsv", "jsonl"};
}

/// How files become records.
struct ReadOptions {
  std::vector<std::string> paths;  // Files, folders, or "-".
  std::string skipped_folder;      // The command's own output, which may lie in one of the folders.
  std::optional<Format> format;    // Otherwise from each file's name.
  std::string encoding = "UTF-8";
  std::string vocabulary_file;
  std::string text_column = "text";
  std::string id_column;  // If empty, "id" where there is one.
  std::string group_column;
};

}  // namespace adlda
