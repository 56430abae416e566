#include "options/option.h"

#include <fmt/ranges.h>

#include "base/strings.h"

namespace adlda {
namespace {

bool is_within(Range range, double number) {
  return number <= range.most && (range.excludes_least ? number > range.least : number >= range.least);
}

}  // namespace

std::vector<const OptionSpec*> options_in(const OptionGroups& groups) {
  std::vector<const OptionSpec*> options;
  for (const OptionGroup* group : groups)
    options.insert(options.end(), group->options.begin(), group->options.end());
  return options;
}

std::string OptionSpec::allowed() const {
  if (kind == Kind::choice) return fmt::format("one of {}", fmt::join(choices, ", "));
  if (kind == Kind::on_off || kind == Kind::text) return kind == Kind::text ? "some text" : "true or false";
  return fmt::format(range.excludes_least ? fmt::runtime("a {} above {} and at most {}")
                                          : fmt::runtime("a {} from {} to {}"),
                     kind == Kind::whole ? "whole number" : "number", range.least, range.most);
}

OptionValue OptionSpec::parse(std::string_view text) const {
  if (kind == Kind::on_off) return std::uint64_t{1};
  if (kind == Kind::text) return std::string(text);
  if (const auto name = std::ranges::find(choices, ascii_lower(text)); name != choices.end())
    return static_cast<std::uint64_t>(name - choices.begin());
  if (const auto real = parse_number<double>(text); real && kind != Kind::choice && is_within(range, *real)) {
    if (kind == Kind::real) return *real;
    if (const auto whole = parse_number<std::uint64_t>(text)) return *whole;
  }
  throw InputError(
      fmt::format("{} {} is not {}", *this, excerpt(text), kind == Kind::choice ? "known" : "allowed"),
      "give " + allowed());
}

void OptionSpec::check(const OptionValue& value) const {
  if (kind == Kind::text && text_of(value).empty())
    throw InputError(fmt::format("{} is empty", *this), "give it a value");
  if ((kind == Kind::whole || kind == Kind::real) &&
      !is_within(range, std::holds_alternative<double>(value)
                            ? std::get<double>(value)
                            : static_cast<double>(std::get<std::uint64_t>(value))))
    throw InputError(fmt::format("{} is {}", *this, text_of(value)), "give " + allowed());
}

std::string OptionSpec::text_of(const OptionValue& value) const {
  if (kind == Kind::choice) return std::string(choices.at(std::get<std::uint64_t>(value)));
  return std::visit([](const auto& held) { return fmt::to_string(held); }, value);
}

std::string OptionSpec::set_to(std::string_view value) const { return option_named(id, value); }

void Options::add(const OptionSpec& option, OptionValue value) {
  option.check(value);
  std::vector<OptionValue>& values = values_[&option];
  if (!option.is_list) values.clear();
  // Text may repeat, since a later edit can undo an earlier one.
  if (option.kind == OptionSpec::Kind::text || std::ranges::count(values, value) == 0)
    values.push_back(std::move(value));
}

void Options::clear(const OptionGroup& group) {
  for (const OptionSpec* option : group.options) clear(*option);
}

std::string spell_options(std::string_view message, const Spelling& spelling) {
  std::string text;
  for (std::size_t start = 0, end = 0;
       (start = message.find(option_opening)) < (end = message.find(option_closing)) &&
       end != std::string_view::npos;
       message.remove_prefix(end + 1)) {
    const std::string_view marked = message.substr(start + 1, end - start - 1);
    const std::string_view id = marked.substr(0, marked.find(' '));
    text.append(message.substr(0, start)) +=
        spelling(id, marked.substr(std::min(marked.size(), id.size() + 1)));
  }
  return text.append(message);
}

std::string as_flag(std::string_view id, std::string_view value) {
  return fmt::format("--{}{}{}", id, value.empty() ? "" : " ", value);
}

}  // namespace adlda
