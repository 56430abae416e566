#include "base/unicode.h"
#include "base/white_space.h"
#include "cli/command.h"
#include "io/binary_kinds.h"
#include "model/editing.h"

namespace adlda {
namespace {

std::size_t topic_number(std::string_view text, std::string_view flag, std::string_view example) {
  if (const auto number = parse_number<std::size_t>(trim(text))) return *number;
  throw InputError(fmt::format("--{} has {} in place of a topic's number", flag, excerpt(text)),
                   fmt::format("write it as --{} {}", flag, example));
}

std::vector<std::size_t> topic_numbers(std::string_view text, std::string_view flag) {
  std::vector<std::size_t> numbers;
  for (std::size_t start = 0, end = 0; end < text.size(); start = end + 1) {
    end = std::min(text.find(',', start), text.size());
    numbers.push_back(topic_number(text.substr(start, end - start), flag, "3,9"));
  }
  return numbers;
}

Edits parse_edits(const Options& options) {
  Edits edits;
  for (const std::string_view text : options[opt::name]) {
    const std::size_t sign = text.find('=');
    if (sign == std::string_view::npos || !is_utf8(text))
      throw InputError("--name takes a topic's number, an equals sign and UTF-8 text",
                       "write it as --name 7=Football");
    edits.names.emplace_back(topic_number(text.substr(0, sign), "name", "7=Football"),
                             trim(text.substr(sign + 1)));
  }
  for (const std::string& text : options[opt::merge_topics]) {
    const std::vector<std::size_t>& group = edits.merges.emplace_back(topic_numbers(text, "merge"));
    if (std::ranges::adjacent_find(group, std::not_equal_to{}) == group.end())
      throw InputError(fmt::format("--merge {} names fewer than two topics", excerpt(text)),
                       "write it as --merge 3,9");
  }
  for (const std::string& text : options[opt::hide])
    std::ranges::copy(topic_numbers(text, "hide"), std::back_inserter(edits.hidden));
  for (const std::string& text : options[opt::show])
    std::ranges::copy(topic_numbers(text, "show"), std::back_inserter(edits.shown));
  return edits;
}

}  // namespace

void edit_main(Context& context) {
  const Edits edits = parse_edits(context.input);
  const TopicModel model = edited(context.take_model(), edits);
  warn_if_misnamed(context.input[opt::out], "a model", {}, context.console);
  save_model(model, context.input[opt::out]);
  context.console.note("wrote " + context.input[opt::out]);
}

}  // namespace adlda
