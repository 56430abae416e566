#include <absl/strings/str_split.h>

#include "base/unicode.h"
#include "base/white_space.h"
#include "cli/command.h"
#include "io/binary_kinds.h"
#include "model/editing.h"
#include "trends/pairing.h"

namespace adlda {
namespace {

std::size_t topic_number(std::string_view text, std::string_view flag, std::string_view example) {
  if (const auto number = parse_number<std::size_t>(trim(text))) return *number;
  throw InputError(fmt::format("--{} has {} in place of a topic's number", flag, excerpt(text)),
                   fmt::format("write it as --{} {}", flag, example));
}

Edits parse_edits(const Options& options) {
  Edits edits{{},
              {},
              options[opt::hide],
              options[opt::show],
              options[opt::hide_category],
              options[opt::show_category]};
  for (const std::string_view text : options[opt::name]) {
    const std::size_t sign = text.find('=');
    if (sign == std::string_view::npos || !is_utf8(text))
      throw InputError("--name takes a topic's number, an equals sign and UTF-8 text",
                       "write it as --name 7=Football");
    edits.names.emplace_back(topic_number(text.substr(0, sign), "name", "7=Football"),
                             trim(text.substr(sign + 1)));
  }
  for (const std::string& text : options[opt::merge_topics]) {
    std::vector<std::size_t>& group = edits.merges.emplace_back();
    for (const auto part : absl::StrSplit(text, ','))
      group.push_back(topic_number(std::string(part), "merge", "3,9"));
    if (std::ranges::adjacent_find(group, std::not_equal_to{}) == group.end())
      throw InputError(fmt::format("--merge {} names fewer than two topics", excerpt(text)),
                       "write it as --merge 3,9");
  }
  return edits;
}

}  // namespace

void edit_main(Context& context) {
  const Edits edits = parse_edits(context.input);
  TopicModel model = context.take_model();
  if (context.input.has(opt::like))
    edit_like(model, load_model(context.input[opt::like], context.guard()), context.console);
  model = edited(std::move(model), edits);
  warn_if_misnamed(context.input[opt::out], "a model", {}, context.console);
  save_model(model, context.input[opt::out], context.guard());
  context.console.note("wrote " + context.input[opt::out]);
}

}  // namespace adlda
