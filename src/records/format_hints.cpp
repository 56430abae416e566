#include "records/format_hints.h"

#include <utility>

#include "base/strings.h"
#include "base/white_space.h"
#include "records/formats/table_header.h"

namespace adlda {
namespace {

/// One long word of a segmented post could look like a sentence.
constexpr std::size_t least_bytes_to_tell = 40;

bool are_pairs(const std::vector<std::string_view>& fields) {
  for (std::size_t i = 1; i < fields.size(); i += 2) {
    if (!parse_number<double>(fields[i])) return false;
  }
  return fields.size() % 2 == 0;
}

bool is_ldac(const std::vector<std::string_view>& fields) {
  return parse_number<std::size_t>(fields[0]) == fields.size() - 1 &&
         (fields.size() == 1 || fields.back().find(':') != std::string_view::npos);
}

}  // namespace

FormatHints::FormatHints(std::string path, Format format, const Input& input, bool must_be_tokens,
                         Messages& messages)
    : path_(std::move(path)),
      read_as_tokens_(format == Format::tokens),
      text_column_(input[opt::text_column]),
      must_be_tokens_(must_be_tokens),
      messages_(messages) {}

void FormatHints::suggest(std::string_view looks, std::string_view format) {
  if (!read_as_tokens_) return;
  messages_.warn(fmt::format("{} looks like {}, but is read as plain tokens; pass {}", path_, looks,
                             opt::format.set_to(format)));
}

void FormatHints::look_at_first_line(std::string_view line) {
  if (line.starts_with("%%MatrixMarket")) suggest("Matrix Market", "mm");
  if (line.starts_with("[{\"") || trim(line) == "[" || trim(line) == "{") return suggest("JSON", "json");
  for (const char separator : {',', ';', '\t'}) {
    const TableHeader header{cells_of_line(line, separator)};
    if (header.names.size() > 1 && header.has(text_column_))
      return suggest("a table", separator == '\t' ? "tsv" : "csv");
  }
}

void FormatHints::look_at(const Record& record) {
  if (concluded_) return;
  if (record.id.find("E+") != std::string::npos && parse_number<double>(record.id)) rounded_id_ = record.id;
  look_at_text(record.text);
  if (++records_ == 200) conclude();
}

void FormatHints::look_at_text(std::string_view text) {
  split_fields(text, fields_);
  if (fields_.empty() || fields_[0] == "#") return;
  if (++texts_ == 1 && read_as_tokens_) look_at_first_line(text);
  ldac_lines_ += is_ldac(fields_) ? 1 : 0;
  pair_lines_ += are_pairs(fields_) ? 1 : 0;
  json_lines_ += fields_[0].starts_with("{\"") ? 1 : 0;
  vw_lines_ +=
      text.starts_with('|') || (text.starts_with('\'') && text.find(" |") != std::string_view::npos) ? 1 : 0;
  if (must_be_tokens_) vote_.add(text);
}

void FormatHints::conclude() {
  if (std::exchange(concluded_, true)) return;
  const auto nearly_all = [&](std::size_t lines) { return 10 * lines > 9 * texts_; };
  if (nearly_all(pair_lines_)) suggest("`word count` pairs", "plda");
  if (nearly_all(json_lines_)) suggest("JSON Lines", "jsonl");
  if (nearly_all(vw_lines_)) suggest("Vowpal Wabbit examples", "vw");
  if (nearly_all(ldac_lines_)) suggest("LDA-C", "ldac");
  if (vote_.winner() == TokenizerKind::weibo && vote_.size() >= least_bytes_to_tell)
    messages_.warn(
        path_ +
        " looks like unsegmented Chinese, but the model was made from tokens; segment it in the same way");
  if (!rounded_id_.empty()) {
    messages_.warn(
        fmt::format("{} has ids such as {}, which a spreadsheet has rounded; export that column as text",
                    path_, rounded_id_));
  }
}

}  // namespace adlda
