#pragma once

#include "compat/line_warnings.h"
#include "io/line_reader.h"
#include "records/record.h"
#include "text/vocabulary.h"

namespace adlda {

/// Reads `word count` lines in any encoding exactly as PLDA and ompi-lda do, and warns of what they drop.
class PldaCorpusReader final : public RecordReader {
 public:
  /// `seen`, unless null, gets every word in the order of its first appearance, even one with no tokens.
  PldaCorpusReader(const std::string& path, Vocabulary* seen, FileGuard& guard, Messages& messages)
      : lines_(path, guard, LineReader::any_bytes), seen_(seen), messages_(messages) {}

  bool next(Record& record) override;
  bool ready() const override { return lines_.ready(); }

 private:
  void read_pairs(std::string_view line, Record& record);

  LineReader lines_;
  Vocabulary* seen_;
  Messages& messages_;
  LineWarnings warnings_;
};

}  // namespace adlda
