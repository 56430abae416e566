#include "corpus/formats/vw.h"

#include <fmt/core.h>

#include "corpus/limits.h"
#include "text/white_space.h"

namespace adlda {

bool VwReader::next(Record& record) {
  std::optional<std::string_view> line;
  do {
    line = lines_.next();
    if (!line) return false;
  } while (trim(*line).empty());

  std::size_t bar = line->find('|');
  if (bar == std::string_view::npos) {
    on_line_without_bar();
    return true;
  }
  read_tag(line->substr(0, bar), record);
  while (bar != std::string_view::npos) {
    line->remove_prefix(bar + 1);
    bar = line->find('|');
    read_section(line->substr(0, bar), record);
  }
  return true;
}

void VwReader::on_line_without_bar() {
  lines_.fail("the line has no '|', so none of it would be read as words",
              "write `| word word:2`, or pass --format tokens");
}

void VwReader::add_feature(Record& record, std::string_view /*space*/, std::string_view name, double value) {
  record.add(name, value);
}

void VwReader::read_tag(std::string_view head, Record& record) {
  split_fields(head, fields_);
  if (fields_.empty()) return;
  const std::string_view last = fields_.back();
  if (last.starts_with('\'')) {
    record.id = name_from(last.substr(1));
  } else if (head.ends_with(last)) {  // It touches the bar.
    record.id = name_from(last);
  }
}

void VwReader::read_section(std::string_view section, Record& record) {
  split_fields(section, fields_);
  const bool named = !fields_.empty() && fields_[0].data() == section.data();
  const auto [space, scale] = named ? name_and_value(fields_[0]) : std::pair<std::string_view, double>{"", 1};
  for (std::size_t i = named ? 1 : 0; i < fields_.size(); ++i) {
    const auto [name, value] = name_and_value(fields_[i]);
    if (name.empty()) lines_.fail(fmt::format("the feature {} has no name", excerpt(fields_[i])), "write name:value");
    if (value * scale > max_count) {
      lines_.fail(fmt::format("{} times its namespace's weight is past the limit of {:.0f}", excerpt(fields_[i]), max_count),
                  "scale the values down");
    }
    add_feature(record, space, name, value * scale);
  }
}

std::pair<std::string_view, double> VwReader::name_and_value(std::string_view field) const {
  const std::size_t colon = field.find(':');
  if (colon == std::string_view::npos) return {field, 1};
  return {field.substr(0, colon), count_from(field.substr(colon + 1))};
}

std::unique_ptr<RecordReader> open_vw(LineReader lines, const ReadOptions& /*options*/) {
  return std::make_unique<VwReader>(std::move(lines));
}

}  // namespace adlda
