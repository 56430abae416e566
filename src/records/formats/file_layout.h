#pragma once

#include "records/formats/table_header.h"

namespace adlda {

/// All that is needed beside the options to parse some rows of a file, on a rank that does not have it.
struct FileLayout {
  std::string path;
  std::string name;  // In messages.
  Format format = Format::tokens;
  Cells columns;
  char separator = '\0';
  bool is_numbered = false;
  bool has_word_lists = false;
  bool skips_bad_records = false;
  /// The order in dates such as 25/02/2020, once one has shown it. Parsing may set it.
  std::optional<bool> is_day_first;

  TableHeader header() const {
    return {.names = columns, .place = {name, 1}, .separator = separator, .is_numbered = is_numbered};
  }

  friend auto fields_of(FileLayout& layout) {
    auto& [a, b, c, d, e, f, g, h, i] = layout;
    return std::tie(a, b, c, d, e, f, g, h, i);
  }
};

}  // namespace adlda
