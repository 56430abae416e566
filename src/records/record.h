#pragma once

#include <array>
#include <functional>
#include <string>
#include <string_view>

#include "base/bytes.h"

namespace adlda {

/// One document as a file gives it: text that is still to be tokenized, or words with their counts.
struct Record {
  std::string id;  // Empty if the file gives none.
  std::string group;
  std::string text;
  Bytes counted;      // Words with counts: spelt out by `add`, or as a count matrix's column numbers.
  Bytes time;         // An Instant or a LocalTime, by the input's clock, if there is a time column.
  std::string error;  // Why it could not be read, if bad records are allowed.
  std::string label;  // From `packed_labels`. Empty if the file has no place for labels.
  std::string author;

  void add(std::string_view word, double count) {
    if (count == 0) return;
    put_string(counted, word);
    put_amount(counted, count);
  }
  void clear() {
    for (const auto field : fields) (this->*field).clear();
  }
  /// Appends the fields in the order that RecordView expects. Returns the bytes written.
  std::size_t write(Bytes& out) const {
    const std::size_t before = out.size();
    for (const auto field : fields) put_string(out, this->*field);
    return out.size() - before;
  }
  void read(ByteReader& in) {
    for (const auto field : fields) this->*field = in.string();
  }

  static constexpr std::array fields{&Record::id,   &Record::group, &Record::text,  &Record::counted,
                                     &Record::time, &Record::error, &Record::label, &Record::author};
};

struct FileLayout;
/// Appends a file's next row, unparsed, for any thread of any rank to parse. False at the end. It throws
/// BadRecord if it cannot tell where a row ends, and can then go on.
using CutRow = std::function<bool(Bytes& rows)>;

class RecordReader {
 public:
  virtual ~RecordReader() = default;
  /// Fills `record`, which comes cleared. False at the end.
  virtual bool next(Record& record) = 0;
  /// False if `next` would have to wait for the writer of a pipe.
  virtual bool ready() const { return true; }
  /// False where a bad line does not tell which document it belongs to.
  virtual bool can_skip_records() const { return true; }
  /// What takes over from `next`, once the file's start has shown how its rows are parsed. That goes into
  /// `layout`. Null until then, or if the rows cannot be parsed apart.
  virtual CutRow cutter(FileLayout& /*layout*/) { return nullptr; }
};

}  // namespace adlda
