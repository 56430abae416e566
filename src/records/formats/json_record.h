#pragma once

#include <memory>

#include "records/formats/columns.h"

namespace adlda {

/// Makes records of JSON objects. Their keys are the columns, and a dotted name reaches into nested ones.
class JsonRecordParser {
 public:
  explicit JsonRecordParser(const Input& input);
  ~JsonRecordParser();

  /// Throws BadRecord, with the id filled in if there was one.
  void parse(std::string_view object, const FileLine& at, Record& record);

  /// Whether `object` itself has the text column.
  bool is_record(std::string_view object);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace adlda
