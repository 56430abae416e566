#include "records/label_cell.h"

#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

#include "base/json.h"
#include "base/plain_id.h"
#include "base/strings.h"
#include "base/white_space.h"
#include "io/limits.h"
#include "options/table.h"
#include "records/format_hints.h"

namespace adlda {
namespace {

/// The keys under which annotation tools keep the labels, or an object that leads to them.
constexpr std::array annotation_keys{"choices", "result", "value", "labels", "label"};

/// Returns false if `value` has another structure than labels do.
bool append_json_labels(const Json& value, int depth, std::vector<std::string>& labels) {
  if (depth > max_json_depth) return false;
  if (value.is_array()) {
    // A list of lists holds spans of the text, such as [[0, 5, "person"]], and not the text's categories.
    return std::ranges::all_of(value, [&](const Json& item) {
      return !item.is_array() && append_json_labels(item, depth + 1, labels);
    });
  }
  if (value.is_object()) {
    if (value.contains("was_cancelled") && value["was_cancelled"] == true) return true;
    if (value.contains("start") || value.contains("start_offset")) return false;
    const auto* const key =
        std::ranges::find_if(annotation_keys, [&](auto name) { return value.contains(name); });
    return key == annotation_keys.end() ? value.empty() : append_json_labels(value[*key], depth + 1, labels);
  }
  if (!value.is_null()) labels.push_back(value.is_string() ? value.get<std::string>() : value.dump());
  return true;
}

/// A list that is not JSON: ['a', 'b'] or ('a',) from Python, [a, b] from Spark, or {a,b} from PostgreSQL.
std::optional<std::vector<std::string>> labels_in_brackets(std::string_view cell) {
  constexpr std::string_view choices = "{'choices':";
  if (cell.starts_with(choices)) cell = trim(cell.substr(choices.size(), cell.size() - choices.size() - 1));
  if (cell.size() < 2) return std::nullopt;
  const std::string items(cell.substr(1, cell.size() - 2));
  if (auto words = quoted_words('[' + items + ']')) return words;
  if (items.find_first_of("{'") != std::string::npos || items.starts_with('[') ||
      (cell.starts_with('{') && items.find(':') != std::string::npos))
    return std::nullopt;
  std::vector<std::string> labels = absl::StrSplit(items, ',');
  for (std::string& label : labels) std::erase(label, '"');
  return labels;
}

bool is_structured(std::string_view cell) {
  // A label such as "[ad] cars [used]" only starts and ends with a bracket.
  const bool has_one_pair =
      cell.find(']') + 1 == cell.size() || cell.find_first_of("\"'") != std::string::npos;
  return (cell.starts_with('[') && cell.ends_with(']') && (has_one_pair || cell.starts_with("[["))) ||
         (cell.starts_with('{') && cell.ends_with('}')) || (cell.starts_with("('") && cell.ends_with(')'));
}

}  // namespace

std::string tidy_label(std::string_view label) {
  std::vector<std::string_view> words;
  split_fields(label, words);
  std::string tidy = fmt::to_string(fmt::join(words, " "));
  std::ranges::replace(tidy, '\0', ' ');
  while (tidy.ends_with("00") && tidy.find('.') != std::string::npos && parse_number<double>(tidy) &&
         tidy.find_last_not_of('0') == tidy.find('.'))
    tidy.pop_back();
  return plain_id(tidy);
}

std::string packed_labels(std::span<const std::string> labels) {
  std::string packed;
  for (const std::string& label : labels) {
    if (const std::string tidy = tidy_label(label); !tidy.empty()) packed.append(tidy) += '\n';
  }
  return packed.empty() ? "\n" : packed;
}

std::vector<std::string> unpacked_labels(std::string_view packed) {
  return absl::StrSplit(std::string(packed), '\n', absl::SkipEmpty());
}

std::string read_label_cell(std::string_view cell, const FileLine& at) {
  cell = trim(cell);
  if (cell.empty()) return packed_labels({});
  std::optional<std::vector<std::string>> labels(std::in_place);
  if (!is_structured(cell)) {
    labels->emplace_back(cell);
  } else if (const Json json = Json::parse(cell, nullptr, /*allow_exceptions=*/false); json.is_discarded()) {
    labels = labels_in_brackets(cell);
  } else if (!append_json_labels(json, 0, *labels)) {
    labels.reset();
  }
  if (!labels) {
    throw BadRecord(at, fmt::format("{} is neither a label nor a list of labels", excerpt(cell)),
                    fmt::format(R"(write such a list as ["a", "b"], or check {})", opt::label_column));
  }
  for (const std::string& label : *labels) {
    if (label.size() > max_name_bytes)
      throw BadRecord(
          at, fmt::format("the label {} is past the limit of {} bytes", excerpt(label), max_name_bytes),
          fmt::format("check {}", opt::label_column));
  }
  return packed_labels(*labels);
}

}  // namespace adlda
