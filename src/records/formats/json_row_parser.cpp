#include "records/formats/json_row_parser.h"

#include <unicode/utf16.h>

#include <algorithm>
#include <charconv>

#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "io/limits.h"

namespace adlda {
namespace {

namespace json = simdjson::ondemand;

/// The code unit of the \u escape that `text` starts with, or 0.
unsigned escaped_unit(std::string_view text) {
  unsigned unit = 0;
  if (text.size() >= 6 && text.starts_with("\\u")) std::from_chars(&text[2], &text[2] + 4, unit, 16);
  return unit;
}

/// Replaces unpaired surrogates, left by text cut inside an emoji. JSON allows them and UTF-8 does not.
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

void JsonRowParser::select(std::span<const Column> columns) {
  for (const Column& column : columns)
    columns_.push_back(
        {{fold(column.name), column.required_by, column.keeps_structure, column.may_be_unreadable}});
}

void JsonRowParser::parse(std::string_view text, const FileLine& at, Row& row) {
  at_ = &at;
  try {
    read_document(text);
  } catch (const simdjson::simdjson_error& error) {
    fail(fmt::format("the record is not a valid JSON object ({})", error.what()),
         fmt::format("correct it; for JSON that is not one object on each line, pass {}",
                     opt::format.set_to("json")));
  }
  for (std::size_t index = 0; index < columns_.size(); ++index) {
    if (columns_[index].depth != not_found) row[index] = columns_[index].value;
  }
  for (const Selected& column : columns_) {
    if (column.depth != not_found || column.wanted.required_by == nullptr) continue;
    fail(fmt::format("the object has no key {}, only [{}]", excerpt(column.wanted.name),
                     listed_cells(keys_of(text))),
         fmt::format("choose one with {}, write null for a missing value, or pass {}",
                     *column.wanted.required_by, opt::bad_records.set_to("empty")));
  }
}

Cells JsonRowParser::keys_of(std::string_view text) {
  Cells keys;
  try {
    json::document document = iterate(text);
    list_keys(document.get_object(), "", keys);
  } catch (const simdjson::simdjson_error&) {  // NOLINT(bugprone-empty-catch): `parse` reports it.
  }
  return keys;
}

json::document JsonRowParser::iterate(std::string_view text) {
  padded_ = text;
  blank_half_pairs(padded_);
  padded_.append(simdjson::SIMDJSON_PADDING, ' ');
  return parser_.iterate(padded_.data(), text.size(), padded_.size());
}

void JsonRowParser::list_keys(json::object object, const std::string& prefix, Cells& keys) {
  for (json::field field : object) {
    const std::string name = prefix + std::string(field.unescaped_key().value());
    // Each level adds a dot, so the name's size bounds the depth too.
    if (field.value().raw_json_token().starts_with('{') && name.size() < max_json_depth) {
      list_keys(field.value().get_object(), name + '.', keys);
    } else if (keys.size() < max_columns) {
      keys.push_back(name);
    }
  }
}

void JsonRowParser::fail(std::string_view cause, std::string_view remedy) const {
  throw BadRecord(*at_, cause, remedy);
}

void JsonRowParser::read_document(std::string_view text) {
  for (Selected& column : columns_) {
    column.depth = not_found;
    column.value.clear();
  }
  json::document document = iterate(text);
  read_object(document.get_object(), "", 1);
  if (document.current_location().error() != simdjson::OUT_OF_BOUNDS)
    fail("more follows the JSON object",
         fmt::format("write one object on each line, with no comma after it, or pass {}",
                     opt::format.set_to("json")));
}

void JsonRowParser::read_object(json::object object, const std::string& prefix, int depth) {
  check_depth(depth);
  std::size_t num_keys = 0;
  for (json::field field : object) {
    if (++num_keys > max_columns)
      fail(fmt::format("the object is past the limit of {} keys", max_columns),
           "keep only those that are needed");
    const std::string_view key = field.unescaped_key();
    read_field(prefix + fold(trim(key)), field.value(), depth);
  }
}

void JsonRowParser::read_field(const std::string& path, json::value& value, int depth) {
  const Selected* read = nullptr;
  bool leads_to_column = false;
  for (Selected& column : columns_) {
    const std::string& name = column.wanted.name;
    if (name.starts_with(path) && name[path.size()] == '.') {
      leads_to_column = true;
      if (trim(value.raw_json_token()) == "null") column.depth = std::min(column.depth, not_found - 1);
    }
    if (name.empty() || name != path || column.depth < depth) continue;
    if (column.depth == depth && column.wanted.may_be_unreadable) continue;
    if (column.depth == depth) fail(fmt::format("two keys are named {}", excerpt(path)), "rename one");
    column.depth = depth;
    if (read != nullptr) {
      column.value = read->value;
    } else if (column.wanted.keeps_structure && value.raw_json_token().find_first_of("[{") == 0) {
      column.value = simdjson::to_json_string(value).value();
    } else {
      column.value = text_of(value, path, true);
    }
    read = &column;
  }
  if (read != nullptr) return;
  if (leads_to_column && value.raw_json_token().starts_with('{'))
    return read_object(value.get_object(), path + '.', depth + 1);
  skip(value, depth + 1);
}

std::string JsonRowParser::text_of(json::value& value, std::string_view key, bool may_be_list) const {
  if (trim(value.raw_json_token()) == "NaN") return {};  // pandas' missing value.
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

void JsonRowParser::check_depth(int depth) const {
  if (depth > max_json_depth)
    fail(fmt::format("the JSON is nested past the limit of {} levels", max_json_depth), "flatten it");
}

void JsonRowParser::skip(json::value& value, int depth) const {
  check_depth(depth);
  json::json_type type{};
  if (value.type().get(type) != simdjson::SUCCESS) return;  // Such as Python's NaN, in a column not read.
  if (type == json::json_type::array) {
    for (json::value item : value.get_array()) skip(item, depth + 1);
  } else if (type == json::json_type::object) {
    for (json::field field : value.get_object()) skip(field.value(), depth + 1);
  }
}

}  // namespace adlda
