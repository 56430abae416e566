#include <fmt/format.h>

#include "base/white_space.h"
#include "io/limits.h"
#include "options/table.h"
#include "records/formats/formats.h"

namespace adlda {
namespace {

/// Vowpal Wabbit's examples: `[label] [tag]|[namespace[:weight]] name[:value] ... |...`. All namespaces pool
/// into one document, and a word is its name alone.
class VwReader final : public TextFormat {
 public:
  using TextFormat::TextFormat;

  bool next(Record& record) override {
    std::optional<std::string_view> line;
    do {
      line = lines_.next();
      if (!line) return false;
    } while (trim(*line).empty());

    std::size_t bar = line->find('|');
    if (bar == std::string_view::npos) {
      lines_.fail("the line has no '|', so none of it would be read as words",
                  fmt::format("write `| word word:2`, or pass {}", opt::format.set_to("tokens")));
    }
    record.id = name_from(vw_tag(line->substr(0, bar)));
    while (bar != std::string_view::npos) {
      line->remove_prefix(bar + 1);
      bar = line->find('|');
      read_section(line->substr(0, bar), record);
    }
    return true;
  }

 private:
  void read_section(std::string_view section, Record& record) {
    split_fields(section, fields_);
    const bool named = !fields_.empty() && fields_[0].data() == section.data();
    const double scale = named ? name_and_value(fields_[0]).second : 1;
    for (const std::string_view field : std::span(fields_).subspan(named ? 1 : 0)) {
      const auto [name, value] = name_and_value(field);
      if (name.empty())
        lines_.fail(fmt::format("the feature {} has no name", excerpt(field)), "write name:value");
      if (value * scale > max_count) {
        lines_.fail(fmt::format("{} times its namespace's weight is past the limit of {:.0f}", excerpt(field),
                                max_count),
                    "scale the values down");
      }
      record.add(name, value * scale);
    }
  }

  std::pair<std::string_view, double> name_and_value(std::string_view field) const {
    const std::size_t colon = field.find(':');
    if (colon == std::string_view::npos) return {field, 1};
    return {field.substr(0, colon), count_from(field.substr(colon + 1))};
  }
};

}  // namespace

std::string_view vw_tag(std::string_view head) {
  std::vector<std::string_view> fields;
  split_fields(head, fields);
  if (fields.empty()) return {};
  if (fields.back().starts_with('\'')) return fields.back().substr(1);
  return head.ends_with(fields.back()) ? fields.back() : std::string_view();
}

std::unique_ptr<RecordReader> open_vw(LineReader lines, const Input& /*input*/, Messages& /*messages*/) {
  return std::make_unique<VwReader>(std::move(lines));
}

}  // namespace adlda
