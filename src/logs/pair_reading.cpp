#include <absl/strings/str_split.h>

#include <set>

#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "logs/pairs.h"
#include "records/column_names.h"
#include "records/file_list.h"
#include "records/formats/columns.h"

namespace adlda {
namespace {

bool is_any_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  constexpr std::size_t longest_mark = 5;
  return cell.size() <= longest_mark && std::ranges::count(words, ascii_lower(cell)) > 0;
}

/// As databases, pandas, R and JavaScript write a missing value.
bool is_missing_id(std::string_view cell) {
  constexpr std::array<std::string_view, 14> marks{"",     "\\N",  "NULL", "null",     "(null)",
                                                   "None", "NaN",  "nan",  "NA",       "N/A",
                                                   "n/a",  "#N/A", "<NA>", "undefined"};
  return std::ranges::find(marks, cell) != marks.end();
}

std::string event_named(std::string_view cell) { return fold(plain_id(trim(cell))); }

}  // namespace

std::optional<bool> mark_in(std::string_view cell) {
  if (is_missing_id(cell) || is_any_of(cell, {"false", "f", "no", "n", "否"})) return false;
  if (is_any_of(cell, {"true", "t", "yes", "y", "是"})) return true;
  const std::optional<double> number = parse_number<double>(cell);
  return number ? std::optional(*number > 0) : std::nullopt;
}

/// Adds tables to a log, each by its own header.
class PairLog::Reader {
 public:
  Reader(PairLog& log, const Input& options, LogUse use) : log_(log), options_(options), use_(use) {
    for (const std::string& list : options[opt::events]) {
      for (const auto event : absl::StrSplit(list, ','))
        wanted_events_.insert(event_named(std::string(event)));
    }
  }

  void add(Table& table) {
    const TableHeader header = table.header();
    Row row(5);                  // The user, item, time, mark and event.
    if (header.names.empty()) {  // A blank file has no rows, and one of broken JSON has only bad ones.
      while (table.next(row)) continue;
      return;
    }
    Part& part =
        log_.parts_.emplace_back(Part{header.place.file, choose_log_columns(header, options_, use_)});
    const LogColumns& columns = part.columns;
    table.select(std::array<Column, 5>{
        {{columns.user}, {columns.item}, {columns.time}, {columns.mark}, {columns.event}}});
    log_.has_given_times_ |= header.has_fixed_names || columns.time == options_[opt::time_column];
    times_.emplace(options_, options_.clock);
    part.is_numbered = header.is_numbered;
    if (header.is_numbered) {
      numbered_file_ = part.file;
    } else if (header.column(columns.user) != 0 || header.column(columns.item) != 1 ||
               !(columns.mark + columns.event).empty()) {
      rearranged_file_ = part.file;
    }
    for (bool has_more = true; has_more;) {
      try {
        has_more = table.next(row);
        if (has_more) add_row(row, table, part);
      } catch (const BadRecord&) {
        if (options_[opt::bad_records] == BadRecords::stop) throw;
        ++log_.left_out_["unreadable"];
      }
    }
  }

  /// What holds for all the files together.
  void check(Messages& messages) const {
    const Cells events(seen_events_.begin(), seen_events_.end());
    const bool is_one_negative = use_.has_times && events.size() == 1 && is_negative_event(events[0]);
    if (wanted_events_.empty() && is_event_sure_ && (events.size() > 1 || is_one_negative)) {
      throw InputError(fmt::format("the column {} of {} has events that may be no clicks: {}",
                                   excerpt(event_column_), log_.name_, listed_cells(events)),
                       fmt::format("list those that count with {}", opt::events));
    }
    // A program's small batch of clicks may well lack an event.
    const bool is_file = !options_.supplied_logs.contains(log_.name_);
    for (const std::string& event : wanted_events_) {
      if (!events.empty() && !found_events_.contains(event) && (is_file || found_events_.empty()))
        messages.warn(fmt::format("no row of {} has the event {}, only {}", log_.name_, excerpt(event),
                                  listed_cells(events)));
    }
    if (!numbered_file_.empty() && !rearranged_file_.empty())
      throw InputError(fmt::format("{} has a header, but {} has none", rearranged_file_, numbered_file_),
                       "give each file one, or join them");
    const auto timed =
        std::ranges::find_if(log_.parts_, [](const Part& part) { return !part.times.empty(); });
    for (const Part& part : log_.parts_) {
      if (timed != log_.parts_.end() && part.times.size() < part.size())
        throw InputError(fmt::format("{} has times, but {} has none", timed->file, part.file),
                         fmt::format("give every file the column {}", excerpt(timed->columns.time)));
    }
  }

 private:
  void add_row(const Row& row, const Table& table, Part& part) {
    const std::string_view user = trim(row[0].value_or(""));
    const std::string_view item = trim(row[1].value_or(""));
    if (const char* const reason = reason_to_leave_out(row, table.place(), part)) {
      ++log_.left_out_[reason];
      return;
    }
    if (!part.columns.time.empty())
      part.times.emplace_back(checked_time(*times_, row[2].value_or(""), table.place()));
    for (const std::string_view id : {user, item}) part.cells.push_back(log_.values_.add(plain_id(id)));
    const std::span<const std::string> cells = table.cells();
    for (std::size_t at = 2; part.columns.may_list_items && at < cells.size(); ++at) {
      const bool is_taken =
          std::to_string(at + 1) == part.columns.time || std::to_string(at + 1) == part.columns.event;
      part.cells.push_back(log_.values_.add(is_taken ? "" : plain_id(trim(cells[at]))));
    }
    part.starts.push_back(part.cells.size());
  }

  const char* reason_to_leave_out(const Row& row, const FileLine& at, const Part& part) {
    const LogColumns& columns = part.columns;
    if (!columns.event.empty() && !counts_event(row[4].value_or(""), columns)) return "of other events";
    if (!columns.mark.empty()) {
      const std::optional<bool> is_clicked = mark_in(trim(row[3].value_or("")));
      if (!is_clicked) {
        throw BadRecord(at,
                        fmt::format("{} under {} does not say whether the item was clicked", excerpt(*row[3]),
                                    excerpt(columns.mark)),
                        fmt::format("write 1 or 0, or pass {} with the {} that count",
                                    opt::event_column.set_to(columns.mark), opt::events));
      }
      if (!*is_clicked) return "not clicked";
    }
    if (is_missing_id(trim(row[0].value_or("")))) return "without a user";
    if (!is_missing_id(trim(row[1].value_or("")))) return nullptr;
    // A line of items may list none, and so may a user's history or lists.
    if (!use_.has_times || part.is_numbered) return "without an item";
    throw BadRecord(at, "the click has no item",
                    fmt::format("correct it, or pass {}", opt::bad_records.set_to("empty")));
  }

  bool counts_event(std::string_view cell, const LogColumns& columns) {
    constexpr std::size_t most_kept = 50;
    const std::string event = event_named(cell);
    if (seen_events_.size() < most_kept && seen_events_.insert(event).second) {
      event_column_ = columns.event;
      is_event_sure_ = is_event_sure_ || !columns.is_event_unsure || is_usual_event(event);
    }
    if (!wanted_events_.contains(event)) return wanted_events_.empty();
    found_events_.insert(event);
    return true;
  }

  PairLog& log_;
  const Input& options_;
  LogUse use_;
  std::optional<TimeParser> times_;  // Each file has its own order of day and month.
  std::string numbered_file_;
  std::string rearranged_file_;  // One whose header says more than that users and items come first.
  std::set<std::string> wanted_events_;
  std::set<std::string> seen_events_;
  std::string event_column_;
  std::set<std::string> found_events_;  // Of those that are wanted.
  bool is_event_sure_ = false;
};

PairLog PairLog::read(const Input& input, const Option<std::string>& option, Messages& messages) {
  PairLog log;
  log.name_ = input[option];
  if (log.name_.empty()) return log;
  const bool are_clicks = &option == &opt::clicks;
  Reader reader(log, input, {.has_times = are_clicks, .is_strict = are_clicks || !input.has(opt::clicks)});
  if (const auto supplied = input.supplied_logs.find(log.name_); supplied != input.supplied_logs.end()) {
    reader.add(*supplied->second());
  } else {
    for (const ListedFile& file : list_files({log.name_}, input, messages))
      reader.add(*open_log_table(file.path, input, messages));
  }
  reader.check(messages);
  return log;
}

}  // namespace adlda
