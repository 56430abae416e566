#include "options/table.h"
#include "records/formats/formats.h"

namespace adlda {
namespace {

/// One document a line.
class TokensReader final : public TextFormat {
 public:
  using TextFormat::TextFormat;

  bool next(Record& record) override {
    const auto line = lines_.next();
    if (line) record.text = *line;
    return line.has_value();
  }
};

/// Whether every line of a file's first bytes has Hive's separator.
bool is_hive_table(std::string_view head) {
  if (head.find(hive_separator) == std::string_view::npos) return false;
  for (std::size_t end = 0; (end = head.find('\n')) != std::string_view::npos; head.remove_prefix(end + 1)) {
    if (end > 1 && head.substr(0, end).find(hive_separator) == std::string_view::npos) return false;
  }
  return true;
}

}  // namespace

std::unique_ptr<RecordReader> open_tokens(LineReader lines, const Input& input, Messages& /*messages*/) {
  if (!input[opt::format] && is_hive_table(lines.peek())) {
    throw InputError(lines.place().file + " has \\x01 between its cells, as Hive's tables do",
                     fmt::format("pass {} {}, and the text's number from 1 as {}", opt::format.set_to("tsv"),
                                 opt::no_header, opt::text_column));
  }
  return std::make_unique<TokensReader>(std::move(lines));
}

}  // namespace adlda
