#include "records/label_column.h"

#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/limits.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "options/table.h"
#include "records/label_cell.h"

namespace adlda {
namespace {

/// Lists of labels make more distinct cells than there are categories.
constexpr std::size_t max_distinct_cells = 200'000;
/// A column of ids or authors is told by this many, before its rows have been sampled. It leaves room for
/// marks and spellings that are no categories.
constexpr std::size_t max_single_labels = 2 * max_categories;
constexpr std::string_view minus_one = "-1";
/// What R, pandas, spreadsheets and databases write for a missing value, and what people type.
constexpr std::array<std::string_view, 18> missing_marks{"NA",     "N/A",  "n/a",  "#N/A", "<NA>", "NaN",
                                                         "nan",    "NULL", "null", "Null", "None", "\\N",
                                                         "(null)", "-",    "--",   "—",    "?",    "."};
/// What joins labels in one cell: # in doccano's tables, and the others where people type them.
constexpr std::array<std::string_view, 10> joiners{"#", "|", ";", ",", "；", "，", "、", "/", "+", " "};
/// The joiners from this one on are also common inside a name.
constexpr std::size_t first_weak_joiner = 7;

/// Names with the same key are one category.
std::string key_of(std::string_view label) {
  std::string key = fold(tidy_label(label));
  std::erase(key, ' ');
  return key;
}

/// Empty unless `label` has `joiner`, and some text beside it.
std::vector<std::string> parts_of(const std::string& label, std::string_view joiner) {
  std::vector<std::string> parts = absl::StrSplit(label, std::string(joiner));
  if (parts.size() < 2) return {};
  std::ranges::transform(parts, parts.begin(), tidy_label);
  // A list may end with its separator, but C# and C++ are names.
  if (parts.back().empty() && joiner != "#" && joiner != "+") parts.pop_back();
  if (std::ranges::count(parts, "") > 0) parts.clear();
  return parts;
}

class LabelResolver {
 public:
  using RowCounts = std::map<std::string, std::uint64_t, std::less<>>;

  LabelResolver(const std::vector<std::string>& known, const std::string& none_label, Messages& messages)
      : none_key_(key_of(none_label)), messages_(messages) {
    for (const std::string& name : known) names_.emplace(key_of(name), name);
  }

  /// `rows` has each label as it was written, with its number of rows.
  void study(RowCounts rows, std::uint64_t blank_rows) {
    find_missing_marks(rows, blank_rows);
    split_joined(rows);
    std::erase_if(rows, [&](const auto& entry) { return !is_category(entry.first); });
    choose_spellings(rows);
  }

  Labels meaning_of(const std::vector<std::string>& cell) const {
    Labels labels;
    std::set<std::string> categories;
    for (const std::string& label : cell) {
      const auto joined = parts_.find(label);
      for (const std::string& part : joined != parts_.end() ? joined->second : std::vector{label}) {
        labels.is_none |= is_none(part);
        if (is_category(part)) categories.insert(names_.at(key_of(part)));
      }
    }
    labels.categories.assign(categories.begin(), categories.end());
    labels.is_none &= categories.empty();
    return labels;
  }

 private:
  bool is_none(std::string_view label) const { return !none_key_.empty() && key_of(label) == none_key_; }
  bool is_category(const std::string& label) const {
    const bool is_mark = missing_.contains(label) ||
                         (std::ranges::count(missing_marks, label) > 0 && !names_.contains(key_of(label)));
    return !is_none(label) && !is_mark;
  }
  bool is_taken(std::string_view label) const { return is_none(label) || names_.contains(key_of(label)); }

  void find_missing_marks(const RowCounts& rows, std::uint64_t blank_rows) {
    for (const auto& [label, count] : rows) {
      if (is_taken(label) || (std::ranges::count(missing_marks, label) == 0 && !key_of(label).empty()))
        continue;
      missing_.insert(label);
      blank_rows += count;
      messages_.note(fmt::format("{} means no label, on {}", excerpt(label), counted(count, "row")));
    }
    if (rows.contains(minus_one) && !is_taken(minus_one) && is_minus_one_missing(rows, blank_rows))
      missing_.emplace(minus_one);
  }

  /// scikit-learn and BERTopic write -1 for no label. But it is a class on a scale, such as that of -1, 0 and
  /// 1 for sentiment.
  bool is_minus_one_missing(const RowCounts& rows, std::uint64_t blank_rows) const {
    std::set<std::string> others;
    std::uint64_t other_rows = 0;
    for (const auto& [key, name] : names_) others.insert(key);
    for (const auto& [label, count] : rows) {
      if (label == minus_one || missing_.contains(label) || is_none(label)) continue;
      others.insert(label);
      other_rows += count;
    }
    const auto is_negative = [](const std::string& label) {
      return parse_number<double>(label).value_or(0) < 0;
    };
    if (std::ranges::any_of(others, is_negative)) return false;
    const std::uint64_t own_rows = rows.find(minus_one)->second;
    const std::string missing = fmt::format("-1 means no label, on {}", counted(own_rows, "row"));
    if (!names_.empty() || !std::ranges::includes(std::set<std::string>{"0", "1"}, others)) {
      messages_.note(missing);
      return true;
    }
    if (own_rows <= std::max(other_rows, blank_rows)) return false;
    if (others.size() < 2) {
      messages_.warn(
          "-1 is a category beside the only other one; if it means no label, leave those cells empty");
      return false;
    }
    messages_.warn(missing + ", since most rows have it; if it is a category, give it another name");
    return true;
  }

  /// A label joins others if each of its parts is a label by itself. That shows its joiner to be in use, and
  /// so all labels that have it are split.
  void split_joined(RowCounts& rows) {
    std::set<std::string> keys;
    for (const auto& [label, count] : rows) keys.insert(key_of(label));
    const auto stands_alone = [&](const std::string& part) {
      return keys.contains(key_of(part)) || is_taken(part) || !is_category(part);
    };
    for (std::size_t at = 0; at < joiners.size(); ++at) {
      std::map<std::string, std::vector<std::string>> sure;
      std::map<std::string, std::vector<std::string>> unsure;
      for (const auto& [label, count] : rows) {
        std::vector<std::string> parts = parts_of(label, joiners.at(at));
        if (parts.empty() || is_taken(label) || !is_category(label) || parts_.contains(label)) continue;
        (std::ranges::all_of(parts, stands_alone) ? sure : unsure).emplace(label, std::move(parts));
      }
      if (sure.empty()) continue;
      messages_.note(fmt::format("a cell such as {} holds several labels", excerpt(sure.begin()->first)));
      parts_.merge(sure);
      if (at < first_weak_joiner) parts_.merge(unsure);
    }
    RowCounts split;
    for (const auto& [label, count] : rows) {
      const auto joined = parts_.find(label);
      for (const std::string& part : joined != parts_.end() ? joined->second : std::vector{label})
        split[part] += count;
    }
    rows = std::move(split);
  }

  /// A new category is named by its commonest spelling.
  void choose_spellings(const RowCounts& rows) {
    std::map<std::string, RowCounts::const_iterator> commonest;
    for (auto entry = rows.begin(); entry != rows.end(); ++entry) {
      if (is_taken(entry->first)) continue;
      RowCounts::const_iterator& best = commonest.emplace(key_of(entry->first), entry).first->second;
      if (normalized(best->first) != normalized(entry->first))
        throw InputError(fmt::format("the categories {} and {} differ only in case or spaces",
                                     excerpt(best->first), excerpt(entry->first)),
                         "write them alike");
      if (entry->second > best->second) best = entry;
    }
    for (const auto& [key, entry] : commonest) names_.emplace(key, entry->first);
  }

  std::string none_key_;
  Messages& messages_;
  std::map<std::string, std::string> names_;  // By their keys.
  std::set<std::string, std::less<>> missing_;
  std::map<std::string, std::vector<std::string>> parts_;  // Of the labels that join others.
};

}  // namespace

LabelColumn::LabelColumn(std::vector<std::string> known, std::string_view none_label)
    : known_(std::move(known)), none_label_(none_label) {}

std::optional<std::size_t> LabelColumn::add(std::string_view packed) {
  auto cell = cells_.find(packed);
  if (cell == cells_.end()) {
    const auto is_in_cell = [&](std::string_view joiner) {
      return packed.find(joiner) != std::string_view::npos;
    };
    if (std::ranges::count(packed, '\n') == 1 && std::ranges::none_of(joiners, is_in_cell))
      ++num_single_labels_;
    has_too_many_ |= cells_.size() == max_distinct_cells || num_single_labels_ > max_single_labels;
    if (has_too_many_) return std::nullopt;
    cell = cells_.emplace(packed, Cell{cells_.size()}).first;
  }
  ++cell->second.rows;
  return cell->second.number;
}

bool LabelColumn::may_be_missing(std::string_view packed) {
  const std::string_view label = packed.substr(0, packed.size() - 1);
  return label.empty() || label == minus_one || std::ranges::count(missing_marks, label) > 0;
}

std::vector<Labels> LabelColumn::resolve(Messages& messages) const {
  if (has_too_many_)
    throw InputError(fmt::format("there are more than {} categories", max_categories),
                     fmt::format("check {}", opt::label_column));
  LabelResolver::RowCounts rows;
  std::uint64_t blank_rows = 0;
  for (const auto& [packed, cell] : cells_) {
    const std::vector<std::string> labels = unpacked_labels(packed);
    for (const std::string& label : labels) rows[label] += cell.rows;
    if (labels.empty()) blank_rows += cell.rows;
  }
  LabelResolver resolver(known_, none_label_, messages);
  resolver.study(std::move(rows), blank_rows);
  std::vector<Labels> meanings(cells_.size());
  for (const auto& [packed, cell] : cells_)
    meanings[cell.number] = resolver.meaning_of(unpacked_labels(packed));
  return meanings;
}

}  // namespace adlda
