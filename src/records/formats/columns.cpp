#include "records/formats/columns.h"

#include <algorithm>

#include "base/white_space.h"
#include "io/limits.h"
#include "records/column_names.h"
#include "records/label_cell.h"

namespace adlda {

namespace {

class TableRecords final : public RecordReader {
 public:
  TableRecords(std::unique_ptr<Table> table, const Input& input, Messages& messages,
               std::optional<bool> is_day_first)
      : table_(std::move(table)) {
    const bool is_lone_column = input[opt::no_header] && !input.has(opt::text_column) &&
                                table_->header().is_numbered && table_->header().names.size() == 1;
    want(&Record::text, {is_lone_column ? "1" : input[opt::text_column], &opt::text_column});
    want(&Record::id, input.has(opt::id_column) ? Column{input[opt::id_column], &opt::id_column}
                                                : Column{default_id_column(input, messages)});
    if (input.has(opt::group_by)) want(&Record::group, {input[opt::group_by], &opt::group_by});
    if (input.has(opt::label_column))
      want(&Record::label, {.name = input[opt::label_column], .keeps_structure = true});
    if (input.has(opt::time_column)) {
      want(&Record::time, {input[opt::time_column], input.needs_times ? &opt::time_column : nullptr});
      times_.emplace(input, input.clock).is_day_first() = is_day_first;
    }
    if (wants_authors(input)) want(&Record::author, author_column(input, messages));
    table_->select(columns_);
    row_.resize(columns_.size());
  }

  bool next(Record& record) override {
    try {
      if (!table_->next(row_)) return false;
    } catch (const BadRecord&) {
      if (row_[1] && row_[1]->size() <= max_name_bytes)
        record.id = trim(*row_[1]);  // Its row keeps its name.
      throw;
    }
    for (std::size_t at = 0; at < row_.size(); ++at) {
      if (row_[at]) fill(fields_[at], *row_[at], record);
    }
    return true;
  }

  bool ready() const override { return table_->ready(); }

  CutRow cutter(FileLayout& layout) override {
    if (times_) layout.is_day_first = times_->is_day_first();
    return table_->cutter(layout);
  }

 private:
  void want(std::string Record::*field, Column column) {
    fields_.push_back(field);
    columns_.push_back(std::move(column));
  }

  std::string default_id_column(const Input& input, Messages& messages) {
    if (!(input.needs_ids || input.may_name_users) || input.has(opt::group_by)) return "id";
    const TableHeader& header = table_->header();
    if (header.has("id") || !header.has(input[opt::text_column])) return "id";
    if (input.may_name_users) {
      if (const Cells users = columns_named_for(Role::user, header); !users.empty()) {
        messages.warn(
            fmt::format("{} has no column of ids, so its rows are no users of a log; pass {} if they are",
                        header.place.file, opt::group_for_by.set_to(users[0])));
      }
      return "id";
    }
    const std::optional<std::string> other = other_id_column(header, input);
    if (other) {
      messages.note(fmt::format("{}: the ids are in {}", header.place.file, excerpt(*other)));
    } else if (header.names.size() > 1) {
      messages.warn(
          fmt::format("{} has no column of ids, so its posts are named by their row numbers; if one of {} "
                      "holds their ids, choose it with {}",
                      header.place.file, listed_cells(header.names), opt::id_column));
    }
    return other.value_or("id");
  }

  /// Some rows may have no author. Unless the column was asked for, nothing about it is an error.
  Column author_column(const Input& input, Messages& messages) {
    const TableHeader& header = table_->header();
    if (const std::optional<std::string> given = input.given(opt::author_column))
      return {*given, header.has(*given) ? nullptr : &opt::author_column};
    const std::string usual = usual_author_column(header.names);
    if (!usual.empty() && input.needs_ids)
      messages.note(fmt::format("{}: the authors, who are not offered their own posts, are in {}",
                                header.place.file, excerpt(usual)));
    return {.name = usual, .keeps_structure = true, .may_be_unreadable = true};
  }

  void fill(std::string Record::*field, std::string_view value, Record& record) {
    if (field == &Record::time) return put_fixed(record.time, checked_time(*times_, value, table_->place()));
    if (field == &Record::author) {
      // A list or an object is no user's id, and may hold private data.
      if (value.size() <= max_name_bytes && trim(value).find_first_of("[{") != 0) record.author = trim(value);
      return;
    }
    if (field == &Record::label) {
      record.label = read_label_cell(value, table_->place());
      return;
    }
    record.*field = field == &Record::text ? value : checked_name(value, table_->place());
    if (value.find('\0') != std::string_view::npos)
      std::ranges::replace(record.*field, '\0', ' ');  // No text file could hold the word.
  }

  std::unique_ptr<Table> table_;
  std::vector<Column> columns_;  // The text and the id come first.
  std::vector<std::string Record::*> fields_;
  std::optional<TimeParser> times_;
  Row row_;
};

}  // namespace

HeaderRule header_of_posts(const Options& options) {
  return {[text = options[opt::text_column]](const TableHeader& line) { return line.has(text); }};
}

std::unique_ptr<RecordReader> records_of(std::unique_ptr<Table> table, const Input& input, Messages& messages,
                                         std::optional<bool> is_day_first) {
  return std::make_unique<TableRecords>(std::move(table), input, messages, is_day_first);
}

std::chrono::seconds checked_time(TimeParser& times, std::string_view value, const FileLine& at) {
  if (trim(value).empty())
    throw BadRecord(at, "the record has no time",
                    fmt::format("give it one, or pass {}", opt::bad_records.set_to("empty")));
  try {
    return times.parse(value);
  } catch (const UnreadTime& unread) {
    throw BadRecord(at, fmt::format("the time {} {}", excerpt(value), unread.cause),
                    unread.remedy + fmt::format("; or pass {}", opt::bad_records.set_to("empty")));
  }
}

std::string_view checked_name(std::string_view field, const FileLine& at) {
  if (field.size() > max_name_bytes) {
    throw BadRecord(
        at, fmt::format("the id or group {} is past the limit of {} bytes", excerpt(field), max_name_bytes),
        fmt::format("check {} and {}", opt::id_column, opt::group_by));
  }
  return trim(field);
}

}  // namespace adlda
