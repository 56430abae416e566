#include "recommend/pairs.h"

#include <cmath>

#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "records/file_list.h"
#include "records/formats/columns.h"

namespace adlda {
namespace {

constexpr std::size_t max_titles = 50;
/// A column of numbers no larger than this is taken for ratings, even if some items have such ids.
constexpr double largest_rating = 10;

bool means_not_clicked(std::string_view mark) {
  const std::string lower = ascii_lower(mark);
  return parse_number<double>(mark).value_or(1) <= 0 || lower == "false" || lower == "no" || lower == "n" ||
         lower == "f" || mark == "否";
}

/// The ids in a cell such as `n1 n2`, `n1,n2` or `['n1', 'n2']`.
std::vector<std::string> listed_ids(std::string_view cell) {
  std::string spaced(cell);
  std::ranges::replace_if(
      spaced, [](char byte) { return std::string_view(",;|[]'\"").find(byte) != std::string_view::npos; },
      ' ');
  std::vector<std::string_view> fields;
  split_fields(spaced, fields);
  std::vector<std::string> ids(fields.size());
  std::ranges::transform(fields, ids.begin(), plain_id);
  return ids;
}

struct ColumnTally {
  std::size_t filled = 0;
  std::size_t known = 0;  // Candidates' ids.
  bool has_only_numbers = true;
  bool has_only_marks = true;
  double largest = 0;

  void add(std::string_view cell, bool is_known) {
    const auto number = parse_number<double>(cell);
    ++filled;
    known += is_known ? 1 : 0;
    has_only_numbers &= number.has_value();
    const double value = number.value_or(-1);
    has_only_marks &= value == 0 || value == 1 || ascii_lower(cell) == "true" || ascii_lower(cell) == "false";
    largest = std::max(largest, number.value_or(0));
  }
};

}  // namespace

std::string plain_id(std::string_view id) {
  std::string plain(id);
  // Full-width digits start with this byte.
  if (id.find('\xEF') != std::string_view::npos && parse_number<double>(fold(id))) plain = fold(id);
  if (plain.ends_with(".0") && plain.size() > 2 && plain.find_first_not_of("-0123456789") == plain.size() - 2)
    plain.resize(plain.size() - 2);
  // A spreadsheet rounds what has twelve digits or more, and then the id is lost.
  const auto number = plain.find('+', 1) == std::string::npos ? std::nullopt : parse_number<double>(plain);
  return number && std::abs(*number) < 1e11 && *number == std::floor(*number) ? fmt::format("{:.0f}", *number)
                                                                              : plain;
}

PairLog PairLog::read(const std::string& path, const Options& options, Messages& messages, Kind kind) {
  PairLog log(path, options, kind);
  if (path.empty()) return log;
  for (const ListedFile& file : list_files({path}, messages))
    read_log_rows(file.path, log.options_, messages, std::bind_front(&PairLog::add_row, &log));
  return log;
}

/// The header is the first row with a recognized column name. Rows above it are titles, and are dropped.
bool PairLog::take_header(std::span<const std::string> cells, bool is_certain) {
  if (header_) return std::ranges::equal(cells, header_cells_);  // Concatenated files repeat it.
  if (num_rows() > max_titles || cells.size() < 2) return false;
  std::vector<LogColumn> kinds(cells.size());
  std::ranges::transform(cells, kinds.begin(),
                         [&](const std::string& cell) { return log_column_named(cell, options_); });
  const auto place_of = [&](LogColumn kind) {
    return static_cast<std::size_t>(std::ranges::find(kinds, kind) - kinds.begin());
  };
  const std::size_t none = cells.size();
  Columns columns{place_of(LogColumn::user), place_of(LogColumn::item)};
  if (place_of(LogColumn::mark) != none) columns.mark = place_of(LogColumn::mark);
  if (place_of(LogColumn::time) != none) columns.time = place_of(LogColumn::time);
  // "click" may be a value, in a column of events.
  const bool names_mark =
      columns.mark && num_rows() == 0 && cells[0].find_first_of("0123456789") == std::string::npos;
  if (columns.user == none && columns.item == none && !names_mark && !is_certain) return false;
  if ((options_.has(opt::user_column) && columns.user == none) ||
      (options_.has(opt::item_column) && columns.item == none))
    return false;
  for (std::size_t* lacking : {&columns.user, &columns.item}) {
    for (std::size_t at = 0; *lacking == none && at < cells.size(); ++at) {
      if (at != columns.user && at != columns.item && at != columns.mark && at != columns.time &&
          !trim(cells[at]).empty())
        *lacking = at;
    }
    if (*lacking == none) return false;
  }
  for (const std::string& name : cells)
    columns.is_named.push_back(!trim(name).empty() && !ascii_lower(name).starts_with("item"));
  header_ = std::move(columns);
  header_cells_.assign(cells.begin(), cells.end());
  cells_.clear();
  row_starts_ = {0};
  return true;
}

/// Keeps the row's time. Throws BadRecord.
void PairLog::check_click(std::span<const std::string> cells, const FileLine& at) {
  if (cells.size() != header_cells_.size() && (cells.size() < header_cells_.size() || header_->time))
    throw BadRecord(at,
                    fmt::format("the row has {}, but the header has {}", counted(cells.size(), "cell"),
                                header_cells_.size()),
                    fmt::format("correct it, or pass {}", opt::bad_records.set_to("empty")));
  if (trim(cells[header_->user]).empty() || trim(cells[header_->item]).empty())
    throw BadRecord(at, "the click has no user or no item",
                    fmt::format("correct it, or pass {}", opt::bad_records.set_to("empty")));
  if (!header_->time) return;
  if (!time_parser_) time_parser_ = std::make_shared<TimeParser>(options_);
  times_.push_back(checked_time(*time_parser_, cells[*header_->time], at));
}

void PairLog::add_row(std::span<const std::string> cells, const FileLine& at) {
  if (take_header(cells) ||
      std::ranges::all_of(cells, [](const std::string& cell) { return trim(cell).empty(); }))
    return;
  try {
    if (kind_ == Kind::clicks && header_) check_click(cells, at);
  } catch (const BadRecord&) {
    if (options_[opt::bad_records] == BadRecords::stop) throw;
    return;
  }
  if (cells.size() < 2) return;
  for (std::size_t column = 0; column < cells.size(); ++column)
    cells_.push_back(values_.add(header_ && column == header_->time ? "" : plain_id(trim(cells[column]))));
  row_starts_.push_back(cells_.size());
}

/// Finds the columns that hold items. A column after the first item column does if it has candidates' ids,
/// unless the header names it otherwise. Numbers may match ids by chance, so a numeric column counts only if
/// the rows differ in length, or if it matches at least half as often as the first item column.
std::vector<bool> PairLog::item_columns(const Vocabulary& known, Columns& columns, Messages& messages) const {
  std::vector<ColumnTally> tallies(std::max(columns.user, columns.item) + 1);
  bool is_ragged = false;
  for (std::size_t index = 0; index < num_rows(); ++index) {
    const std::span<const WordId> cells = row(index);
    tallies.resize(std::max(tallies.size(), cells.size()));
    is_ragged |= cells.size() != row(0).size();
    for (std::size_t at = 0; at < cells.size(); ++at) {
      if (!values_[cells[at]].empty())
        tallies[at].add(values_[cells[at]], known.contains(values_[cells[at]]));
    }
  }
  std::vector<bool> has_items(tallies.size());
  has_items[columns.item] = true;
  const ColumnTally& first = tallies[columns.item];
  bool is_guess = false;
  for (std::size_t at = columns.item + 1; at < tallies.size(); ++at) {
    const ColumnTally& tally = tallies[at];
    if (at == columns.user || (at < columns.is_named.size() && columns.is_named[at])) continue;
    if (!header_ && !is_ragged && at == 2 && tally.has_only_marks) columns.mark = at;
    const bool looks_like_first =
        tally.largest > largest_rating && 2 * tally.known * first.filled >= first.known * tally.filled;
    has_items[at] = tally.known > 0 && (is_ragged || !tally.has_only_numbers || looks_like_first);
    is_guess |= has_items[at] && !is_ragged && tally.has_only_numbers;
  }
  if (is_guess)
    messages.warn(name_ +
                  " has several items on a line, it seems; if its further columns are something else, name "
                  "them in a header");
  return has_items;
}

void PairLog::for_each(const Vocabulary& known, Messages& messages, const Visit& visit) const {
  for (const Option<std::string>* column : {&opt::user_column, &opt::item_column}) {
    if (options_.has(*column) && !header_ && kind_ == Kind::clicks)
      throw InputError(fmt::format("{} has no header with the columns that were named", name_),
                       fmt::format("check {}", *column));
  }
  Columns columns = header_.value_or(Columns());
  const std::vector<bool> has_items = item_columns(known, columns, messages);
  for (std::size_t index = 0; index < num_rows(); ++index) {
    const std::span<const WordId> cells = row(index);
    if (columns.user >= cells.size() ||
        (columns.mark < cells.size() && columns.mark && means_not_clicked(values_[cells[*columns.mark]])))
      continue;
    const std::optional time = times_.empty() ? std::nullopt : std::optional(times_[index]);
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const std::string_view cell = values_[cells[at]];
      if (!has_items[at] || cell.empty()) continue;
      const std::vector<std::string> listed =
          known.contains(cell) ? std::vector<std::string>() : listed_ids(cell);
      if (std::ranges::none_of(listed, [&](const std::string& id) { return known.contains(id); })) {
        visit(values_[cells[columns.user]], cell, time);
        continue;
      }
      for (const std::string& id : listed) visit(values_[cells[columns.user]], id, time);
    }
  }
}

Pairs PairLog::resolve(const ForEachId& candidates, Messages& messages) const {
  Vocabulary known;
  candidates([&](std::string_view id) { known.add(plain_id(id)); });
  Pairs pairs;
  for_each(known, messages, [&](std::string_view user, std::string_view item, auto) {
    pairs[std::string(user)].emplace(item);
  });
  const auto has_known = [&](const auto& entry) {
    return std::ranges::any_of(entry.second, [&](const std::string& item) { return known.contains(item); });
  };
  if (!std::ranges::any_of(pairs, has_known))
    messages.warn(
        name_ +
        " names no candidate, so it has no effect; its lines must have a query's id, then a candidate's");
  return pairs;
}

Pairs PairLog::pairs(const ForEachId& candidates, Communicator& ranks, Messages& messages) const {
  Bytes message;
  run_on_root(ranks, [&] {
    for (const auto& [query, items] : name_.empty() ? Pairs() : resolve(candidates, messages)) {
      put_string(message, query);
      put_varint(message, items.size());
      for (const std::string& item : items) put_string(message, item);
    }
  });
  ranks.broadcast(message);
  Pairs pairs;
  for (ByteReader in(message); !in.done();) {
    auto& items = pairs[std::string(in.string())];
    for (std::size_t left = in.varint(); left > 0; --left) items.emplace(in.string());
  }
  return pairs;
}

}  // namespace adlda
