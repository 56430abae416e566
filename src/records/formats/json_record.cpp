#include "records/formats/json_record.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>
#include <unicode/utf16.h>

#include <charconv>

#include "base/unicode.h"
#include "base/white_space.h"
#include "io/limits.h"
#include "options/table.h"

namespace adlda {
namespace {

namespace json = simdjson::ondemand;

/// The code unit of the \u escape that `text` starts with, or 0.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u")) std::from_chars(&text[2], &text[2] + 4, unit, 16);
  return unit;
}

/// A text that was cut inside an emoji ends in half a surrogate pair, which JSON allows and UTF-8 does not.
void blank_half_pairs(std::string& text) {
  for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos;) {
    const std::string_view rest = std::string_view(text).substr(at);
    const unsigned unit = escaped_unit(rest);
    const bool is_pair = U16_IS_LEAD(unit) && U16_IS_TRAIL(escaped_unit(rest.substr(6)));
    if (!is_pair && U16_IS_SURROGATE(unit)) text.replace(at, 6, "\\u0020");
    at += is_pair ? 12 : 2;
  }
}

}  // namespace

class JsonRecordParser::State {
 public:
  explicit State(const Input& input) {
    for (WantedColumn& wanted : wanted_columns(input)) {
      wanted.name = fold(wanted.name);
      columns_.push_back({wanted});
    }
  }

  void parse(std::string_view text, const FileLine& at, Record& record) {
    at_ = &at;
    try {
      read_document(text);
    } catch (const simdjson::simdjson_error& error) {
      fail(fmt::format("the record is not a valid JSON object ({})", error.what()),
           fmt::format("mend it; for JSON that is not one object on each line, pass {}",
                       opt::format.set_to("json")));
    }
    for (const Column& column : columns_) {
      if (column.depth != not_found) fill_column(column.wanted, column.value, at, record);
    }
    for (const Column& column : columns_) {
      if (column.depth != not_found || !column.wanted.is_required) continue;
      fail(fmt::format("the object has no key {}, only [{}]", excerpt(column.wanted.name),
                       fmt::join(keys_, ", ")),
           fmt::format("choose one with {}, write null for a missing value, or pass {}",
                       *column.wanted.option, opt::bad_records.set_to("empty")));
    }
  }

  bool is_record(std::string_view text) {
    try {
      Record unused;
      parse(text, {}, unused);
    } catch (const BadRecord&) {  // NOLINT(bugprone-empty-catch): `parse` reports it later.
    }
    return columns_[0].depth != not_found;
  }

 private:
  static constexpr int not_found = INT32_MAX;
  struct Column {
    WantedColumn wanted;
    int depth = not_found;  // Of its key. The least wins, so a key "a.b" comes before a key "b" inside "a".
    std::string value{};
  };

  [[noreturn]] void fail(std::string_view cause, std::string_view remedy) const {
    throw BadRecord(*at_, cause, remedy);
  }

  void read_document(std::string_view text) {
    padded_ = text;
    blank_half_pairs(padded_);
    padded_.append(simdjson::SIMDJSON_PADDING, ' ');
    for (Column& column : columns_) {
      column.depth = not_found;
      column.value.clear();
    }
    keys_.clear();
    json::document document = parser_.iterate(padded_.data(), text.size(), padded_.size());
    read_object(document.get_object(), "", 1);
    if (document.current_location().error() != simdjson::OUT_OF_BOUNDS)
      fail("more follows the JSON object",
           fmt::format("write one object on each line, with no comma after it, or pass {}",
                       opt::format.set_to("json")));
  }

  void read_object(json::object object, const std::string& prefix, int depth) {
    check_depth(depth);
    std::size_t num_keys = 0;
    for (json::field field : object) {
      if (++num_keys > max_columns)
        fail(fmt::format("the object is past the limit of {} keys", max_columns),
             "keep only those that are needed");
      const std::string_view key = field.unescaped_key();
      if (keys_.size() < 40) keys_.push_back(excerpt(prefix + std::string(key)));
      read_field(prefix + fold(trim(key)), field.value(), depth);
    }
  }

  void read_field(const std::string& path, json::value& value, int depth) {
    const Column* read = nullptr;
    bool leads_to_column = false;
    for (Column& column : columns_) {
      const std::string& name = column.wanted.name;
      if (name.starts_with(path) && name[path.size()] == '.') {
        leads_to_column = true;
        if (trim(value.raw_json_token()) == "null") column.depth = std::min(column.depth, not_found - 1);
      }
      if (name != path || column.depth < depth) continue;
      if (column.depth == depth) fail(fmt::format("two keys are named {}", excerpt(path)), "rename one");
      column.depth = depth;
      column.value = read == nullptr ? text_of(value, path, true) : read->value;
      read = &column;
    }
    if (read != nullptr) return;
    if (leads_to_column && value.raw_json_token().starts_with('{'))
      return read_object(value.get_object(), path + '.', depth + 1);
    skip(value, depth + 1);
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
      fail(fmt::format("the value of {} is nested", excerpt(key)),
           "name a key inside it as a.b; from pandas, save with orient=\"records\"");
    }
    const std::string_view token = trim(value.raw_json_token());
    const bool is_number = token.find_first_not_of("0123456789+-.eE") == std::string_view::npos;
    if (!is_number && token != "null" && token != "true" && token != "false") {
      throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
    }
    return token == "null" ? "" : std::string(token);
  }

  void check_depth(int depth) const {
    if (depth > max_json_depth)
      fail(fmt::format("the JSON is nested past the limit of {} levels", max_json_depth), "flatten it");
  }

  void skip(json::value& value, int depth) const {
    check_depth(depth);
    json::json_type type{};
    if (value.type().get(type) != simdjson::SUCCESS) return;  // Such as Python's NaN, in a column not read.
    if (type == json::json_type::array) {
      for (json::value item : value.get_array()) skip(item, depth + 1);
    } else if (type == json::json_type::object) {
      for (json::field field : value.get_object()) skip(field.value(), depth + 1);
    }
  }

  std::vector<Column> columns_;
  std::vector<std::string> keys_;
  const FileLine* at_ = nullptr;
  json::parser parser_;
  std::string padded_;
};

JsonRecordParser::JsonRecordParser(const Input& input) : state_(std::make_unique<State>(input)) {}
JsonRecordParser::~JsonRecordParser() = default;

void JsonRecordParser::parse(std::string_view object, const FileLine& at, Record& record) {
  state_->parse(object, at, record);
}

bool JsonRecordParser::is_record(std::string_view object) { return state_->is_record(object); }

}  // namespace adlda
