#include "records/log_table.h"

#include <simdjson.h>

#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "records/column_names.h"
#include "records/formats/formats.h"

namespace adlda {
namespace {

/// An output of `recommend`, with a row for each match.
class EarlierLists final : public Table {
 public:
  explicit EarlierLists(LineReader lines) : lines_(std::move(lines)) { header_.has_fixed_names = true; }

  const TableHeader& header() override { return header_; }
  void select(std::span<const Column> /*columns*/) override {}
  const FileLine& place() const override { return lines_.place(); }

  bool next(Row& row) override {
    while (next_ == items_.size()) {
      const auto line = lines_.next();
      if (!line) return false;
      if (!trim(*line).empty()) read_list(*line);
    }
    row[0] = user_;
    row[1] = items_[next_++];
    return true;
  }

 private:
  static std::string text_of(simdjson::dom::element id) {
    return id.is_string() ? std::string(id.get_string().value()) : simdjson::minify(id);
  }

  void read_list(std::string_view line) {
    items_.clear();
    next_ = 0;
    try {
      const simdjson::dom::element list = parser_.parse(line.data(), line.size());
      user_ = text_of(list["id"]);
      for (const simdjson::dom::element match : list["matches"].get_array())
        items_.push_back(text_of(match["id"]));
    } catch (const simdjson::simdjson_error& error) {
      lines_.fail(fmt::format("the line is not one that recommend writes ({})", error.what()),
                  "give its output alone");
    }
  }

  LineReader lines_;
  TableHeader header_{{"user", "item"}};
  simdjson::dom::parser parser_;
  std::string user_;
  Cells items_;
  std::size_t next_ = 0;
};

bool is_position(const std::string& name) { return parse_number<std::size_t>(name).value_or(0) > 0; }

bool has_positions(const Options& options) {
  return is_position(options[opt::user_column]) || is_position(options[opt::item_column]);
}

/// Python's lists have their items under `id`, which elsewhere may number the log's own rows.
bool is_table_of_lists(const TableHeader& header) {
  return header.has("query") && header.has("id") && header.has("rank");
}

HeaderRule header_of_log(const Options& options) {
  const auto fits = [=](const TableHeader& line) {
    const auto names = [&](Role role, const Option<std::string>& option) {
      return (!is_position(options[option]) && line.has(options[option])) ||
             !columns_named_for(role, line).empty();
    };
    return (names(Role::user, opt::user_column) && names(Role::item, opt::item_column)) ||
           is_table_of_lists(line);
  };
  return {fits, true};
}

bool has_digit(const std::string& cell) { return std::ranges::any_of(fold(cell), is_digit); }
bool is_number(const std::string& cell) { return parse_number<double>(fold(trim(cell))).has_value(); }

/// Whether the first row differs from those below it as names differ from ids.
bool starts_with_names(const std::vector<Cells>& rows) {
  constexpr std::size_t enough_numbers = 5;
  const auto has_column_of = [&](bool (*is_of_kind)(const std::string&)) {
    if (rows.size() == 1 || std::ranges::any_of(rows[0], is_of_kind)) return false;
    for (std::size_t at = 0; at < rows[0].size(); ++at) {
      const auto fits = [&](const Cells& row) {
        return at >= row.size() || trim(row[at]).empty() || is_of_kind(row[at]);
      };
      if (!trim(rows[0][at]).empty() && at < rows[1].size() && is_of_kind(rows[1][at]) &&
          std::all_of(rows.begin() + 1, rows.end(), fits))
        return true;
    }
    return false;
  };
  const TableHeader first{rows[0]};
  const bool has_usual_name =
      std::ranges::none_of(rows[0], has_digit) &&
      !(columns_named_for(Role::user, first).empty() && columns_named_for(Role::item, first).empty());
  return has_usual_name || has_column_of(has_digit) ||
         (rows.size() > enough_numbers && has_column_of(is_number));
}

bool starts_with_date(std::string_view cell) {
  return cell.size() >= 10 && (cell[4] == '-' || cell[4] == '/') && cell[7] == cell[4] &&
         std::ranges::count_if(cell.substr(0, 10), is_digit) == 8;
}

struct ColumnChooser {
  /// The column that `option` names, if it is given and applies to this log.
  std::optional<std::string> given(const Option<std::string>& option) const {
    const bool is_needed = is_strict && &option != &opt::time_column;
    if (!options.has(option) || header.has_fixed_names) return std::nullopt;
    if (is_needed) header.required(options[option], option);
    return header.has(options[option]) ? options.given(option) : std::nullopt;
  }

  std::string choose(Role role, std::string_view meaning, const Option<std::string>& option) const {
    if (const std::optional<std::string> name = given(option)) return *name;
    const Cells found = columns_named_for(role, header);
    if (found.size() > 1) {
      throw InputError(header.place, fmt::format("the {} may be in any of {}", meaning, listed_cells(found)),
                       fmt::format("choose one with {}", option));
    }
    return found.empty() ? "" : found[0];
  }

  LogColumns by_name() const {
    LogColumns columns{choose(Role::user, "users", opt::user_column),
                       choose(Role::item, "items", opt::item_column)};
    if (columns.item.empty() && is_table_of_lists(header)) columns.item = "id";
    if (columns.user.empty() || columns.item.empty()) {
      throw InputError(header.place,
                       fmt::format("no name among {} tells the column of {}", listed_cells(header.names),
                                   columns.user.empty() ? "users" : "items"),
                       fmt::format("choose with {} and {}, by number if that row is no header",
                                   opt::user_column, opt::item_column));
    }
    columns.may_list_items = header.names.size() == 2 && header.column(columns.item) == 1;
    columns.event = choose(Role::event, "events", opt::event_column);
    columns.is_event_unsure = columns.event.empty() && header.has("type");
    if (columns.is_event_unsure) columns.event = "type";
    if (const Cells marks = columns_named_for(Role::mark, header);
        !given(opt::event_column) || marks.size() == 1) {
      const std::string mark = marks.size() == 1 ? marks[0] : choose(Role::mark, "clicks", opt::event_column);
      if (columns.event.empty() || header.column(mark) != header.column(columns.event)) columns.mark = mark;
    }
    return columns;
  }

  LogColumns by_position() const {
    LogColumns columns{given(opt::user_column).value_or("1"), given(opt::item_column).value_or("2")};
    columns.event = given(opt::event_column).value_or("");
    columns.may_list_items = !given(opt::user_column) && !given(opt::item_column);
    if (columns.may_list_items && !header.first_rows.empty() &&
        std::ranges::any_of(std::span(header.first_rows[0]).first(2), [](const std::string& cell) {
          return starts_with_date(cell) || is_usual_event(fold(cell));
        })) {
      throw InputError(header.place,
                       "the log has no header, and its first two columns are not a user and an item",
                       fmt::format("give their numbers with {} and {}", opt::user_column, opt::item_column));
    }
    return columns;
  }

  const TableHeader& header;
  const Options& options;
  bool is_strict;
};

}  // namespace

std::unique_ptr<Table> open_log_table(const std::string& path, const Input& input, Messages& messages) {
  if (format_of(path, {}) == Format::parquet) return with_partitions(open_parquet(path, input), path);
  LineReader lines(path, *input.guard, input[opt::encoding]);
  std::string_view head = lines.peek();
  if (head.starts_with("\xEF\xBB\xBF")) head.remove_prefix(3);
  head = trim(head);
  // With a stray line above them, objects must still not be split at their commas.
  const bool is_json = head.starts_with('{') ||
                       (head.starts_with('[') && trim(head.substr(1)).starts_with('{')) ||
                       head.substr(0, 1000).find("\n{\"") != std::string_view::npos;
  if (is_json && head.substr(0, head.find('\n')).find("\"matches\"") != std::string_view::npos)
    return std::make_unique<EarlierLists>(std::move(lines));
  const HeaderRule rule = header_of_log(input);
  if (!is_json)
    return with_partitions(open_delimited(Format::tsv, std::move(lines), input, rule, messages), path);
  // A key such as `event` may first occur anywhere.
  return with_partitions(open_json(Format::json, std::move(lines), rule, second_reader(path, input)), path);
}

LogColumns choose_log_columns(const TableHeader& header, const Options& options, LogUse use) {
  const bool is_strict = use.is_strict;
  // A first row that holds names is a header whose names are unfamiliar, so choosing by name refuses it.
  if (!header.first_rows.empty() && !options[opt::no_header] && !has_positions(options) &&
      starts_with_names(header.first_rows)) {
    const TableHeader unfamiliar{header.first_rows[0], header.place};
    ColumnChooser{unfamiliar, options, is_strict}.by_name();
  }
  const ColumnChooser chooser{header, options, is_strict};
  LogColumns columns = header.is_numbered ? chooser.by_position() : chooser.by_name();
  if (header.column(columns.user) == header.column(columns.item))
    throw InputError(header.place,
                     fmt::format("the column {} would give both users and items", excerpt(columns.user)),
                     fmt::format("check {} and {}", opt::user_column, opt::item_column));
  if (is_strict && options.has(opt::events) && columns.event.empty() && !header.has_fixed_names)
    throw InputError(header.place,
                     fmt::format("no name among {} tells the column of events", listed_cells(header.names)),
                     fmt::format("choose one with {}", opt::event_column));
  if (use.has_times) columns.time = chooser.choose(Role::time, "times", opt::time_column);
  return columns;
}

}  // namespace adlda
