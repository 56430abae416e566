#pragma once

#include <string>
#include <string_view>

#include "base/bytes.h"

namespace adlda {

/// One document as a file gives it: text that is still to be tokenised, or words with their counts.
struct Record {
  std::string id;  // Empty if the file gives none.
  std::string group;
  std::string text;
  Bytes counted;

  void add(std::string_view word, double count) {
    if (count == 0) return;
    put_string(counted, word);
    put_amount(counted, count);
  }
  void clear() {
    for (std::string* part : {&id, &group, &text, &counted}) part->clear();
  }
};

/// What every format implements.
class RecordReader {
 public:
  virtual ~RecordReader() = default;
  /// Fills `record`, which comes cleared. False at the end.
  virtual bool next(Record& record) = 0;
  /// False if `next` would have to wait for the writer of a pipe.
  virtual bool ready() const { return true; }
};

}  // namespace adlda
