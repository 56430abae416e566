#include "records/log_rows.h"

#include <absl/strings/str_replace.h>
#include <simdjson.h>

#include <algorithm>

#include "base/unicode.h"
#include "base/white_space.h"
#include "io/limits.h"
#include "records/formats/formats.h"
#include "records/formats/table_rows.h"

namespace adlda {
namespace {

const std::map<LogColumn, std::vector<std::string>> column_names{
    {LogColumn::user, {"user", "user_id", "userid", "uid", "query", "query_id", "用户", "用户id"}},
    {LogColumn::item,
     {"item", "item_id", "itemid", "items", "post", "post_id", "article_id", "news_id", "candidate"}},
    {LogColumn::mark, {"label", "click", "clicked", "is_click", "is_clicked", "clk", "点击", "是否点击"}},
    {LogColumn::time, {"time", "timestamp", "ts", "date", "datetime", "click_time", "时间"}}};

/// The name that the options give, or else the usual ones. The posts' column of times need not be the log's.
std::vector<std::string> names_for(LogColumn column, const Options& options) {
  const auto given = column == LogColumn::user   ? options.given(opt::user_column)
                     : column == LogColumn::item ? options.given(opt::item_column)
                     : column == LogColumn::time ? options.given(opt::time_column)
                                                 : std::nullopt;
  std::vector<std::string> names =
      given && column != LogColumn::time ? std::vector<std::string>() : column_names.at(column);
  if (given) names.insert(names.begin(), *given);
  return names;
}

std::string plain_name(std::string_view name) {
  std::string folded = fold(trim(name));
  std::ranges::replace(folded, ' ', '_');
  return folded;
}

/// The separator found in most of the first lines. Empty if fields are separated by white space.
std::string_view separator_in(std::string_view head) {
  constexpr std::size_t lines_looked_at = 100;
  std::vector<std::string_view> lines;
  for (std::size_t end = 0; !head.empty() && lines.size() < lines_looked_at;
       head.remove_prefix(std::min(head.size(), end + 1))) {
    end = std::min(head.size(), head.find_first_of("\r\n"));
    if (!trim(head.substr(0, end)).empty()) lines.push_back(trim(head.substr(0, end)));
  }
  const auto lines_with = [&](std::string_view separator) {
    return std::ranges::count_if(
        lines, [&](std::string_view line) { return line.find(separator) != std::string_view::npos; });
  };
  const std::string_view best =
      std::ranges::max(std::array<std::string_view, 6>{"\t", "\x01", "::", ";", ",", "|"}, {}, lines_with);
  return 2 * lines_with(best) > lines_with(" ") ? best : "";
}

void read_table_rows(LineReader& lines, Messages& messages, const VisitRow& visit) {
  const std::string_view separator = separator_in(lines.peek());
  Cells cells;
  if (separator.size() == 1) {
    TableRows rows(lines, separator[0], quoting_under(separator[0], {}), max_columns, {}, messages);
    while (rows.next(cells)) visit(cells, lines.place());
    return;
  }
  std::vector<std::string_view> fields;
  while (const auto line = lines.next()) {
    const std::string spaced = absl::StrReplaceAll(std::string(*line), {{std::string(separator), " "}});
    split_fields(spaced, fields);
    if (!fields.empty()) visit(Cells(fields.begin(), fields.end()), lines.place());
  }
}

std::string id_text(simdjson::dom::element id) {
  return id.is_string() ? std::string(id.get_string().value()) : simdjson::minify(id);
}

void read_earlier_output(LineReader& lines, const VisitRow& visit) {
  simdjson::dom::parser parser;
  visit(Cells{"user", "item"}, lines.place());
  while (const auto line = lines.next()) {
    if (trim(*line).empty()) continue;
    try {
      const simdjson::dom::element list = parser.parse(line->data(), line->size());
      for (const simdjson::dom::element match : list["matches"].get_array())
        visit(Cells{id_text(list["id"]), id_text(match["id"])}, lines.place());
    } catch (const simdjson::simdjson_error& error) {
      lines.fail(fmt::format("the line is not one that recommend writes ({})", error.what()),
                 "give its output alone");
    }
  }
}

Input input_for_keys(const Options& options) {
  Input input;
  for (const auto& [column, field] : {std::pair(LogColumn::item, &Record::text),
                                      {LogColumn::user, &Record::id},
                                      {LogColumn::mark, &Record::group},
                                      {LogColumn::time, &Record::time}}) {
    for (const std::string& name : names_for(column, options)) input.other_columns.emplace_back(name, field);
  }
  return input;
}

void read_records(RecordReader& reader, const std::string& path, const Options& options,
                  const VisitRow& visit) {
  FileLine at{path, 0};
  bool has_user = false;
  bool has_times = false;
  for (Record record; reader.next(record); record.clear()) {
    if (at.line++ == 0) {
      has_times = !record.time.empty();
      visit(Cells{names_for(LogColumn::user, options)[0], names_for(LogColumn::item, options)[0], "label",
                  has_times ? "time" : "other"},
            at);
    }
    has_user |= !record.id.empty();
    if (has_user) visit(Cells{record.id, record.text, record.group, record.time}, at);
  }
  if (!has_user) throw InputError(path + " has no column of users", "name its columns user and item");
}

}  // namespace

LogColumn log_column_named(std::string_view name, const Options& options) {
  for (const auto& [column, names] : column_names) {
    if (std::ranges::count(names_for(column, options), plain_name(name), plain_name) > 0) return column;
  }
  return LogColumn::other;
}

void read_log_rows(const std::string& path, const Options& options, Messages& messages,
                   const VisitRow& visit) {
  const Input keys = input_for_keys(options);
  if (format_of(path, {}) == Format::parquet)
    return read_records(*open_parquet(path, keys), path, options, visit);
  LineReader lines(path, options[opt::encoding]);
  std::string_view head = lines.peek();
  if (head.starts_with("\xEF\xBB\xBF")) head.remove_prefix(3);
  head = trim(head);
  if (!head.starts_with('{') && !(head.starts_with('[') && trim(head.substr(1)).starts_with('{')))
    return read_table_rows(lines, messages, visit);
  if (head.substr(0, head.find('\n')).find("\"matches\"") != std::string_view::npos)
    return read_earlier_output(lines, visit);
  read_records(*open_json(Format::json, std::move(lines), keys), path, options, visit);
}

}  // namespace adlda
