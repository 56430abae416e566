#include "records/time_pattern.h"

#include <algorithm>
#include <map>

#include "options/table.h"

namespace adlda {
namespace {

/// The fields that a directive sets, each by the letter of its plainest directive. `w` is the weekday.
const std::map<char, std::string_view> fields_of_directive{
    {'y', "Y"},       {'b', "m"},   {'B', "m"},   {'h', "m"},  {'e', "d"},   {'j', "jmd"}, {'U', "Umd"},
    {'W', "Umd"},     {'a', "w"},   {'A', "w"},   {'u', "w"},  {'k', "H"},   {'I', "IH"},  {'l', "IH"},
    {'F', "Ymd"},     {'D', "Ymd"}, {'x', "Ymd"}, {'R', "HM"}, {'T', "HMS"}, {'X', "HMS"}, {'r', "IHMSp"},
    {'c', "wYmdHMS"}, {'%', ""},    {'n', ""},    {'t', ""}};

/// Why one of these fields, which strptime reads in one call, would not count. Empty if all do.
std::string_view ignored_among(std::string_view fields) {
  const auto has = [&](std::string_view any) { return fields.find_first_of(any) != std::string_view::npos; };
  if (has("VGg")) return "ISO weeks (%G and %V) are not read";
  if (has("U") && !(has("w") && has("Y"))) return "a week needs a weekday and a year";
  if (has("j") && (!has("Y") || has("w"))) return "a day of the year needs a year, and no weekday";
  if (has("p") && !has("I")) return "%p counts only with %I";
  return {};
}

}  // namespace

TimePattern::TimePattern(const std::string& pattern) : parts_(1) {
  const auto refuse_if = [&](std::string_view cause) {
    if (cause.empty()) return;
    throw InputError(fmt::format("{} {} cannot be used: {}", opt::time_format, excerpt(pattern), cause),
                     "write it as '%m/%d/%Y %I:%M:%S %p', or save the column as dates");
  };
  std::string_view rest = pattern;
  // strptime cannot read a fraction. That and a final zone are read after the pattern.
  for (const std::string_view tail : {"%Z", "%z", "Z", " ", ".%f"}) {
    if (rest.ends_with(tail)) rest.remove_suffix(tail.size());
  }
  std::string all;
  std::size_t start_of_part = 0;
  for (std::size_t percent = 0; (percent = rest.find('%')) != std::string_view::npos;) {
    const std::size_t letter = rest.find_first_not_of("_-^#0123456789EO", percent + 1);
    if (letter == std::string_view::npos) refuse_if("it ends inside a field");
    const auto listed = fields_of_directive.find(rest[letter]);
    all += listed != fields_of_directive.end() ? listed->second : rest.substr(letter, 1);
    parts_.back() += rest.substr(0, rest[letter] == 'Z' ? percent : letter + 1);
    if (rest[letter] == 'Z') {
      refuse_if(ignored_among(std::string_view(all).substr(start_of_part)));
      start_of_part = all.size();
      parts_.emplace_back();
    }
    rest.remove_prefix(letter + 1);
  }
  parts_.back() += rest;
  refuse_if(ignored_among(std::string_view(all).substr(start_of_part)));
  if (all.empty()) refuse_if("it is no pattern");
  if (all.find('s') != std::string::npos) refuse_if("%s is a whole time, and takes nothing beside it");
  has_weekday_ = all.find('w') != std::string::npos;
  if (has_weekday_ && all.find('d') == std::string::npos) refuse_if("a weekday needs a day");
  std::ranges::sort(all);
  if (std::ranges::adjacent_find(all) != all.end()) refuse_if("it gives a part of the time twice");
}

bool TimePattern::read(TimeText& text) const {
  for (const std::string& part : parts_) {
    if (&part != parts_.data()) text.take_zone();
    if (!text.take({part.c_str()})) return false;
  }
  if (!text.take_time_of_day()) return false;
  text.take_zone();
  return text.is_done();
}

}  // namespace adlda
