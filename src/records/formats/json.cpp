#include <algorithm>
#include <deque>
#include <filesystem>
#include <set>
#include <utility>

#include "base/strings.h"
#include "base/white_space.h"
#include "io/limits.h"
#include "records/formats/json_row_parser.h"

namespace adlda {
namespace {

constexpr std::string_view json_blanks = " \t\r\n";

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

std::optional<LineReader> second_reader(const std::string& path, const Input& input) {
  if (path == "-" || !std::filesystem::is_regular_file(path)) return std::nullopt;
  return LineReader(path, *input.guard, input[opt::encoding]);
}

std::unique_ptr<Table> open_json(const FileLayout& layout, LineReader rows) {
  return std::make_unique<JsonTable>(layout.header(), std::move(rows));
}

}  // namespace adlda
