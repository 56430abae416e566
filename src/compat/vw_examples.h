#pragma once

#include "compat/line_warnings.h"
#include "corpus/terms.h"
#include "io/line_reader.h"
#include "model/exchange/vw_rows.h"

namespace adlda {

/// Reads examples as Vowpal Wabbit does, oddities included, into hashed rows, and warns of what it drops.
class VwExamples {
 public:
  VwExamples(const std::string& path, VwRows rows, FileGuard& guard, Messages& messages)
      : lines_(path, guard, LineReader::any_bytes), rows_(rows), messages_(messages) {}

  /// `terms` come sorted, with repeats summed. Returns false at the end.
  bool next(std::string& tag, std::vector<Term>& terms);
  /// False if `next` would have to wait for the writer of a pipe.
  bool ready() const { return lines_.ready(); }

 private:
  bool read_section(std::string_view section, std::vector<Term>& terms);
  std::optional<double> take_value(std::string_view& text);

  LineReader lines_;
  VwRows rows_;
  Messages& messages_;
  LineWarnings warnings_;
};

}  // namespace adlda
