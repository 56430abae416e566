#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/white_space.h"
#include "io/limits.h"
#include "options/table.h"
#include "records/formats/formats.h"
#include "records/formats/json_record.h"

namespace adlda {
namespace {

constexpr std::string_view json_blanks = " \t\r\n";

/// Follows strings and brackets, which is enough to tell where a value ends. simdjson would need all of an
/// array in memory for that.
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

/// JSON Lines, or with `any_layout` also arrays of records, indented objects, and one object round an array.
class JsonReader final : public TextFormat {
 public:
  JsonReader(LineReader lines, const Input& input, bool any_layout)
      : TextFormat(std::move(lines)), parser_(input), by_lines_(!any_layout) {}

  bool next(Record& record) override {
    if (by_lines_) return next_line(record);
    if (!next_value()) return false;
    if (std::exchange(is_first_, false) && !in_array_) {
      if (unwrap()) return next(record);
      by_lines_ = value_.find('\n') == std::string::npos;  // So that a broken line cannot swallow the next.
    }
    lines_.check(value_, place_);
    if (!value_.starts_with('{'))
      throw BadRecord(place_, fmt::format("{} is not a JSON object", excerpt(value_)),
                      "give an array of objects; from pandas, save with orient=\"records\"");
    parser_.parse(value_, place_, record);
    return true;
  }

 private:
  bool next_line(Record& record) {
    while (const auto line = lines_.next()) {
      if (trim(*line).empty()) continue;
      parser_.parse(trim(*line), lines_.place(), record);
      return true;
    }
    return false;
  }

  std::string_view ahead() { return wrapped_.empty() ? lines_.peek() : wrapped_; }

  void pass(std::size_t bytes) {
    if (wrapped_.empty()) return lines_.skip(bytes);
    wrapped_line_ += static_cast<std::uint64_t>(std::ranges::count(wrapped_.substr(0, bytes), '\n'));
    wrapped_.remove_prefix(bytes);
  }

  /// The next byte that is no white space, which stays ahead. Nothing at the end.
  std::optional<char> next_byte() {
    for (std::string_view text; !(text = ahead()).empty();) {
      const std::size_t blanks = std::min(text.size(), text.find_first_not_of(json_blanks));
      const bool is_mark = text.substr(blanks).starts_with("\xEF\xBB\xBF");
      pass(blanks + (is_mark ? 3 : 0));
      if (blanks < text.size() && !is_mark) return text[blanks];
    }
    return std::nullopt;
  }

  /// Past the brackets and commas of arrays, of which there may be several in a row.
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

  /// If the first value is the whole file, and holds the records, goes on inside it.
  bool unwrap() {
    std::vector<std::string_view> arrays = arrays_of_objects(value_);
    const bool is_record = parser_.is_record(value_);
    if (is_record || arrays.size() > 1) {
      std::erase_if(arrays, [&](std::string_view array) {
        return !parser_.is_record(first_value(trim(array.substr(1))));
      });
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

  JsonRecordParser parser_;
  bool by_lines_;
  bool is_first_ = true;
  bool in_array_ = false;
  std::string value_;
  FileLine place_;                  // Where it starts.
  std::string wrapper_;             // The array of records that an object held,
  std::string_view wrapped_;        // what is left of it,
  std::uint64_t wrapped_line_ = 0;  // and the line of that.
};

}  // namespace

std::unique_ptr<RecordReader> open_jsonl(LineReader lines, const Input& input, Messages& /*messages*/) {
  return std::make_unique<JsonReader>(std::move(lines), input, false);
}

std::unique_ptr<RecordReader> open_json(LineReader lines, const Input& input, Messages& /*messages*/) {
  return std::make_unique<JsonReader>(std::move(lines), input, true);
}

}  // namespace adlda
