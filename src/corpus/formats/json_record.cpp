#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include "corpus/formats/formats.h"
#include "corpus/limits.h"
#include "text/unicode.h"
#include "text/white_space.h"

namespace adlda {
namespace {

namespace json = simdjson::ondemand;

/// One JSON object a line. Only its top-level keys are columns.
class JsonLinesReader final : public TextFormat {
 public:
  JsonLinesReader(LineReader lines, const ReadOptions& options)
      : TextFormat(std::move(lines)),
        columns_{{{fold(options.text_column), "--text-column", true},
                  {options.id_column.empty() ? "id" : fold(options.id_column), "--id-column",
                   !options.id_column.empty()},
                  {fold(options.group_column), "--group-by", !options.group_column.empty()}}} {}

  bool next(Record& record) override {
    do {
      const auto line = lines_.next();
      if (!line) return false;
      padded_ = trim(*line);
    } while (padded_.empty());
    try {
      read_object();
    } catch (const simdjson::simdjson_error& error) {
      if (error.error() == simdjson::STRING_ERROR) {
        lines_.fail("a string has a bad escape, such as the half of a surrogate pair that a cut emoji leaves",
                    "remove the escape, or cut texts between characters");
      }
      lines_.fail(fmt::format("the line is not a valid JSON object ({})", error.what()),
                  "write one object on each line, as `jq -c '.[]'` does for an array");
    }
    for (const Column& column : columns_) {
      if (column.found || !column.required) continue;
      lines_.fail(fmt::format("the object has no key {}, only [{}]", excerpt(column.name),
                              fmt::join(other_keys_, ", ")),
                  fmt::format("choose one with {}, or write null for a missing value", column.flag));
    }
    record.text = columns_[0].value;
    record.id = name_from(columns_[1].value);
    record.group = name_from(columns_[2].value);
    return true;
  }

 private:
  struct Column {
    std::string name;
    std::string_view flag;
    bool required = false;
    bool found = false;
    std::string value{};
  };

  void read_object() {
    const std::size_t size = padded_.size();
    padded_.append(simdjson::SIMDJSON_PADDING, ' ');
    for (Column& column : columns_) {
      column.found = false;
      column.value.clear();
    }
    other_keys_.clear();
    json::document document = parser_.iterate(padded_.data(), size, padded_.size());
    std::size_t num_keys = 0;
    for (json::field field : document.get_object()) {
      if (++num_keys > max_columns)
        lines_.fail(fmt::format("the object is past the limit of {} keys", max_columns),
                    "keep only those that are needed");
      const std::string_view key = field.unescaped_key();
      read_field(key, field.value());
    }
    if (document.current_location().error() != simdjson::OUT_OF_BOUNDS) {
      lines_.fail("more follows the JSON object", "write one object on each line, with no comma after it");
    }
  }

  void read_field(std::string_view key, json::value& value) {
    const std::string folded = fold(trim(key));
    const Column* read = nullptr;
    for (Column& column : columns_) {
      if (column.name.empty() || column.name != folded) continue;
      if (column.found) lines_.fail(fmt::format("two keys are named {}", excerpt(key)), "rename one");
      column.found = true;
      column.value = read == nullptr ? text_of(value, key, true) : read->value;
      std::ranges::replace(column.value, '\0', ' ');  // No text file could hold the word.
      read = &column;
    }
    if (other_keys_.size() < 40) other_keys_.push_back(excerpt(key));
    if (read == nullptr) skip(value, 2);
  }

  /// Numbers keep their own digits, so that no long id passes through a double.
  std::string text_of(json::value& value, std::string_view key, bool may_be_list) const {
    if (trim(value.raw_json_token()) == "NaN") return {};  // How Python writes what pandas lacks.
    const json::json_type type = value.type();
    if (type == json::json_type::string) return std::string(value.get_string().value());
    if (type == json::json_type::array && may_be_list) {  // Text that is already segmented.
      std::string joined;
      for (json::value item : value.get_array()) joined += text_of(item, key, false) + ' ';
      return joined;
    }
    if (type == json::json_type::array || type == json::json_type::object) {
      lines_.fail(fmt::format("the value of {} is nested", excerpt(key)), "write a string, a number or null");
    }
    const std::string_view token = trim(value.raw_json_token());
    const bool is_number = token.find_first_not_of("0123456789+-.eE") == std::string_view::npos;
    if (!is_number && token != "null" && token != "true" && token != "false") {
      throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
    }
    return token == "null" ? "" : std::string(token);
  }

  void skip(json::value& value, int depth) const {
    if (depth > max_json_depth) {
      lines_.fail(fmt::format("the JSON is nested past the limit of {} levels", max_json_depth),
                  "flatten it");
    }
    json::json_type type{};
    if (value.type().get(type) != simdjson::SUCCESS) return;  // Such as Python's NaN, in a column not read.
    if (type == json::json_type::array) {
      for (json::value item : value.get_array()) skip(item, depth + 1);
    } else if (type == json::json_type::object) {
      for (json::field field : value.get_object()) skip(field.value(), depth + 1);
    }
  }

  std::array<Column, 3> columns_;
  std::vector<std::string> other_keys_;
  json::parser parser_;
  std::string padded_;
};

}  // namespace

std::unique_ptr<RecordReader> open_jsonl(LineReader lines, const ReadOptions& options,
                                         Messages& /*messages*/) {
  return std::make_unique<JsonLinesReader>(std::move(lines), options);
}

}  // namespace adlda
