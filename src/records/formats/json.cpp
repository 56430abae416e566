#include <simdjson.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <charconv>
#include <deque>
#include <set>
#include <utility>

#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "io/limits.h"
#include "records/formats/table.h"

namespace adlda {
namespace {

namespace json = simdjson::ondemand;

constexpr std::string_view json_blanks = " \t\r\n";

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

/// Makes rows of JSON objects. Their keys are the columns, and a dotted name selects a nested key.
class JsonRowParser {
 public:
  void select(std::span<const Column> columns) {
    for (const Column& column : columns)
      columns_.push_back({{fold(column.name), column.required_by, column.keeps_structure}});
  }

  /// Throws BadRecord.
  void parse(std::string_view text, const FileLine& at, Row& row) {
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

  /// The dotted names of an object's values, as far as it is valid.
  Cells keys_of(std::string_view text) {
    Cells keys;
    try {
      json::document document = iterate(text);
      list_keys(document.get_object(), "", keys);
    } catch (const simdjson::simdjson_error&) {  // NOLINT(bugprone-empty-catch): `parse` reports it.
    }
    return keys;
  }

 private:
  static constexpr int not_found = INT32_MAX;
  struct Selected {
    Column wanted;
    int depth = not_found;  // Of its key. The shallowest wins, so a key "a.b" beats "b" inside "a".
    std::string value{};
  };

  json::document iterate(std::string_view text) {
    padded_ = text;
    blank_half_pairs(padded_);
    padded_.append(simdjson::SIMDJSON_PADDING, ' ');
    return parser_.iterate(padded_.data(), text.size(), padded_.size());
  }

  static void list_keys(json::object object, const std::string& prefix, Cells& keys) {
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

  [[noreturn]] void fail(std::string_view cause, std::string_view remedy) const {
    throw BadRecord(*at_, cause, remedy);
  }

  void read_document(std::string_view text) {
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

  void read_object(json::object object, const std::string& prefix, int depth) {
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

  void read_field(const std::string& path, json::value& value, int depth) {
    const Selected* read = nullptr;
    bool leads_to_column = false;
    for (Selected& column : columns_) {
      const std::string& name = column.wanted.name;
      if (name.starts_with(path) && name[path.size()] == '.') {
        leads_to_column = true;
        if (trim(value.raw_json_token()) == "null") column.depth = std::min(column.depth, not_found - 1);
      }
      if (name.empty() || name != path || column.depth < depth) continue;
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

  /// Numbers keep their own digits, so that no long id passes through a double.
  std::string text_of(json::value& value, std::string_view key, bool may_be_list) const {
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

  std::vector<Selected> columns_;
  const FileLine* at_ = nullptr;
  json::parser parser_;
  std::string padded_;
};

/// Tracks strings and brackets to find where a value ends. simdjson would need the whole array in memory.
struct Nesting {
  void feed(char byte) {
    if (in_string) {
      in_string = is_escaped || byte != '"';
      is_escaped = !is_escaped && byte == '\\';
    } else if (byte == '"') {
      in_string = true;
    } else if (byte == '{' || byte == '[') {
      ++depth;
    } else if (byte == '}' || byte == ']') {
      --depth;
    }
  }
  bool is_outside() const { return depth <= 0 && !in_string; }

  std::int64_t depth = 0;
  bool in_string = false;
  bool is_escaped = false;
};

/// The object or array that `text` starts with.
std::string_view first_value(std::string_view text) {
  Nesting nesting;
  std::size_t size = 0;
  do nesting.feed(text[size++]);
  while (size < text.size() && !nesting.is_outside());
  return text.substr(0, size);
}

/// The arrays of objects in `object`, at any depth but inside no other array.
std::vector<std::string_view> arrays_of_objects(std::string_view object) {
  std::vector<std::string_view> arrays;
  Nesting nesting;
  for (std::size_t at = 0; at < object.size(); ++at) {
    if (nesting.in_string || object[at] != '[') {
      nesting.feed(object[at]);
      continue;
    }
    const std::string_view array = first_value(object.substr(at));
    if (trim(array.substr(1)).starts_with('{')) arrays.push_back(array);
    at += array.size() - 1;
  }
  return arrays;
}

/// JSON Lines. With `any_layout`, also arrays of records, indented objects, and an object wrapping an array.
class JsonTable final : public Table {
 public:
  JsonTable(LineReader lines, HeaderRule rule, bool any_layout)
      : lines_(std::move(lines)), rule_(std::move(rule)), by_lines_(!any_layout) {}
  JsonTable(TableHeader header, LineReader rows)
      : lines_(std::move(rows)), header_(std::move(header)), has_previewed_(true), by_lines_(true) {}

  /// The keys of the first objects. One would not do, since Spark and others leave out the key of a null.
  const TableHeader& header() override {
    constexpr std::size_t objects_looked_at = 100;
    if (std::exchange(has_previewed_, true)) return header_;
    for (std::size_t bytes = 0;
         previewed_.size() < objects_looked_at && bytes < max_record_bytes && preview();)
      bytes += previewed_.back().text.size();
    return header_;
  }

  /// Reads all of `same_file`, so that the header has the keys of all objects.
  void take_header_from(JsonTable same_file) {
    while (same_file.preview()) same_file.previewed_.clear();
    header_ = std::move(same_file.header_);
    has_previewed_ = true;
  }

  void select(std::span<const Column> columns) override { parser_.select(columns); }

  bool next(Row& row) override {
    std::ranges::fill(row, std::nullopt);
    if (previewed_.empty()) {
      const std::optional<std::string_view> object = next_object();
      if (object) parser_.parse(*object, place_, row);
      return object.has_value();
    }
    const Previewed first = std::move(previewed_.front());
    previewed_.pop_front();
    if (first.error) std::rethrow_exception(first.error);
    parser_.parse(first.text, place_ = first.place, row);
    return true;
  }

  const FileLine& place() const override { return place_; }
  bool ready() const override { return !previewed_.empty() || lines_.ready(); }

  CutRow cutter(FileLayout& layout) override {
    if (!previewed_.empty()) return nullptr;
    layout.name = lines_.place().file;
    layout.columns = header_.names;
    return [this](Bytes& rows) {
      if (by_lines_) return lines_.cut(rows);
      const std::optional<std::string_view> object = next_object();
      if (object) cut_line(rows, place_.line, *object);
      return object.has_value();
    };
  }

 private:
  struct Previewed {
    std::string text;
    FileLine place;
    std::exception_ptr error{};
  };

  /// Reads an object ahead, and adds its keys to the header. False at the end.
  bool preview() {
    try {
      const std::optional<std::string_view> object = next_object();
      if (!object) return false;
      previewed_.push_back({std::string(*object), place_});
    } catch (const BadRecord&) {
      previewed_.push_back({{}, place_, std::current_exception()});
    }
    for (const std::string& key : parser_.keys_of(previewed_.back().text)) {
      if (header_.names.size() < max_columns && seen_keys_.insert(ascii_lower(key)).second)
        header_.names.push_back(key);
    }
    return true;
  }

  std::optional<std::string_view> next_object() {
    while (by_lines_) {
      const auto line = lines_.next();
      place_ = lines_.place();
      if (!line) return std::nullopt;
      if (!trim(*line).empty()) return trim(*line);
    }
    if (!next_value()) return std::nullopt;
    if (std::exchange(is_first_, false) && !in_array_) {
      if (unwrap()) return next_object();
      by_lines_ = value_.find('\n') == std::string::npos;  // So that a broken line cannot swallow the next.
    }
    lines_.check(value_, place_);
    if (!value_.starts_with('{'))
      throw BadRecord(place_, fmt::format("{} is not a JSON object", excerpt(value_)),
                      "give an array of objects; from pandas, save with orient=\"records\"");
    return value_;
  }

  bool fits_rule(std::string_view object) { return rule_.fits({parser_.keys_of(object)}); }

  std::string_view ahead() { return wrapped_.empty() ? lines_.peek() : wrapped_; }

  void pass(std::size_t bytes) {
    if (wrapped_.empty()) return lines_.skip(bytes);
    wrapped_line_ += static_cast<std::uint64_t>(std::ranges::count(wrapped_.substr(0, bytes), '\n'));
    wrapped_.remove_prefix(bytes);
  }

  /// Skips white space and peeks at the next byte. Nothing at the end.
  std::optional<char> next_byte() {
    for (std::string_view text; !(text = ahead()).empty();) {
      const std::size_t blanks = std::min(text.size(), text.find_first_not_of(json_blanks));
      const bool is_mark = text.substr(blanks).starts_with("\xEF\xBB\xBF");
      pass(blanks + (is_mark ? 3 : 0));
      if (blanks < text.size() && !is_mark) return text[blanks];
    }
    return std::nullopt;
  }

  /// Reads the next value, skipping the brackets and commas of any number of top-level arrays.
  bool next_value() {
    for (;; pass(1)) {
      const std::optional<char> byte = next_byte();
      place_ = {lines_.place().file, wrapped_.empty() ? lines_.place().line + 1 : wrapped_line_};
      if (!byte && in_array_)
        throw InputError(place_, "the file ends inside its JSON array", "copy or export it again");
      if (!byte) return false;
      if (*byte == (in_array_ ? ']' : '[')) {
        in_array_ = !in_array_;
      } else if (*byte != ',') {
        break;
      }
    }
    read_value();
    return true;
  }

  void read_value() {
    value_.clear();
    Nesting nesting;
    const auto ends_value = [&](char byte) {
      return nesting.is_outside() && (byte == ',' || byte == ']' || byte == '\n');
    };
    for (bool is_whole = false; !is_whole;) {
      const std::string_view text = ahead();
      if (text.empty() && nesting.is_outside()) return;
      if (text.empty())
        throw InputError(place_, "the file ends inside the JSON value that starts here",
                         "copy or export it again");
      std::size_t size = 0;
      while (size < text.size() && !is_whole) {
        is_whole = value_.size() + size > 0 && ends_value(text[size]);
        if (is_whole) break;
        nesting.feed(text[size]);
        is_whole = text[size++] == '}' && nesting.is_outside();
      }
      value_ += text.substr(0, size);
      pass(size);
      if (value_.size() > max_record_bytes) {
        throw InputError(
            place_,
            fmt::format("the JSON value that starts here is longer than the limit of {} MiB",
                        max_record_bytes >> 20),
            "give its array of records alone, which may have any size, as `jq -c '.KEY[]'` does");
      }
    }
  }

  /// If the first value is the whole file and wraps an array of records, continues reading in that array.
  bool unwrap() {
    std::vector<std::string_view> arrays = arrays_of_objects(value_);
    const bool is_record = fits_rule(value_);
    if (is_record || arrays.size() > 1) {
      std::erase_if(arrays,
                    [&](std::string_view array) { return !fits_rule(first_value(trim(array.substr(1)))); });
    }
    if (arrays.empty() || next_byte()) return false;
    if (is_record || arrays.size() > 1) {
      throw InputError(
          place_,
          "the text column is in more than one place of this object, so it is not clear which are the "
          "records",
          fmt::format("give one array alone, as `jq -c '.KEY[]'` does, or pass {} for the object itself",
                      opt::format.set_to("jsonl")));
    }
    wrapped_line_ = place_.line + static_cast<std::uint64_t>(
                                      std::count(std::as_const(value_).data(), arrays[0].data(), '\n'));
    wrapped_ = wrapper_ = arrays[0];
    return true;
  }

  LineReader lines_;
  HeaderRule rule_;
  JsonRowParser parser_;
  TableHeader header_{{}, {lines_.place().file, 1}};
  std::set<std::string> seen_keys_;
  std::deque<Previewed> previewed_;  // By `header`.
  bool has_previewed_ = false;
  bool by_lines_;
  bool is_first_ = true;
  bool in_array_ = false;
  std::string value_;
  FileLine place_;                  // Where the last value starts.
  std::string wrapper_;             // The array of records that `unwrap` found.
  std::string_view wrapped_;        // Its unread part.
  std::uint64_t wrapped_line_ = 0;  // The line on which `wrapped_` starts.
};

}  // namespace

std::unique_ptr<Table> open_json(Format format, LineReader lines, const HeaderRule& rule,
                                 std::optional<LineReader> same_file) {
  auto table = std::make_unique<JsonTable>(std::move(lines), rule, format == Format::json);
  if (same_file) table->take_header_from(JsonTable(std::move(*same_file), rule, format == Format::json));
  return table;
}

std::unique_ptr<Table> open_json(const FileLayout& layout, LineReader rows) {
  return std::make_unique<JsonTable>(layout.header(), std::move(rows));
}

}  // namespace adlda
