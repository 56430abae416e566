#pragma once

#include <simdjson.h>

#include "records/formats/table.h"

namespace adlda {

/// Makes rows of JSON objects. Their keys are the columns, and a dotted name selects a nested key.
class JsonRowParser {
 public:
  void select(std::span<const Column> columns);

  /// Throws BadRecord.
  void parse(std::string_view text, const FileLine& at, Row& row);

  /// The dotted names of an object's values, as far as it is valid.
  Cells keys_of(std::string_view text);

 private:
  static constexpr int not_found = INT32_MAX;
  struct Selected {
    Column wanted;
    int depth = not_found;  // Of its key. The shallowest wins, so a key "a.b" beats "b" inside "a".
    std::string value{};
  };

  simdjson::ondemand::document iterate(std::string_view text);
  static void list_keys(simdjson::ondemand::object object, const std::string& prefix, Cells& keys);
  [[noreturn]] void fail(std::string_view cause, std::string_view remedy) const;
  void read_document(std::string_view text);
  void read_object(simdjson::ondemand::object object, const std::string& prefix, int depth);
  void read_field(const std::string& path, simdjson::ondemand::value& value, int depth);

  /// Numbers keep their own digits, so that no long id passes through a double.
  std::string text_of(simdjson::ondemand::value& value, std::string_view key, bool may_be_list) const;
  void check_depth(int depth) const;
  void skip(simdjson::ondemand::value& value, int depth) const;

  std::vector<Selected> columns_;
  const FileLine* at_ = nullptr;
  simdjson::ondemand::parser parser_;
  std::string padded_;
};

}  // namespace adlda
