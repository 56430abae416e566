#include "compat/vw_examples.h"

#include <charconv>
#include <cmath>

#include "io/limits.h"
#include "records/formats/formats.h"

namespace adlda {
namespace {

constexpr std::string_view vw_space = " \t\r";

void skip_vw_space(std::string_view& text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(vw_space)));
}

std::string_view take_name(std::string_view& text) {
  const std::string_view name = text.substr(0, text.find_first_of(" \t\r:"));
  text.remove_prefix(name.size());
  return name;
}

}  // namespace

bool VwExamples::next(std::string& tag, std::vector<Term>& terms) {
  std::optional<std::string_view> line = lines_.next();
  for (; line && line->empty(); line = lines_.next())
    warnings_.add(lines_.place(), "skipped for being empty, with no prediction");
  if (!line) {
    warnings_.report(messages_);
    return false;
  }
  std::size_t bar = line->find('|');
  tag = vw_tag(line->substr(0, bar));
  terms.clear();
  if (bar == std::string_view::npos) warnings_.add(lines_.place(), "without '|', and so without words");
  while (bar != std::string_view::npos) {
    line->remove_prefix(bar + 1);
    bar = line->find('|');
    if (read_section(line->substr(0, bar), terms)) continue;
    warnings_.add(lines_.place(), "cut short after a malformed value, as VW cuts them");
    break;
  }
  collect(terms);
  return true;
}

/// Parses the number that follows a colon, if there is one.
std::optional<double> VwExamples::take_value(std::string_view& text) {
  std::string_view digits = text;
  skip_vw_space(digits);
  if (digits.starts_with('+')) digits.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value);
  const std::string_view rest = digits.substr(static_cast<std::size_t>(end - digits.data()));
  const bool is_word = !std::isfinite(value) && !rest.empty() &&
                       vw_space.find(rest[0]) == std::string_view::npos;  // As "info".
  if (error == std::errc::invalid_argument || is_word) return std::nullopt;
  if (error != std::errc{} || !(value >= 0 && value <= max_count)) {
    lines_.fail(fmt::format("{} is not a weight from 0 to the limit of {:.0f}", excerpt(take_name(digits)),
                            max_count),
                "correct it");
  }
  text = rest;
  return value;
}

/// Returns false if a malformed value makes VW drop the rest of the line.
bool VwExamples::read_section(std::string_view section, std::vector<Term>& terms) {
  const std::uint32_t base = rows_.hash(take_name(section), rows_.seed);
  double scale = 1;
  if (section.starts_with(':')) scale = take_value(section = section.substr(1)).value_or(1);
  for (std::uint32_t nameless = 0; skip_vw_space(section), !section.empty();) {
    const std::string_view name = take_name(section);
    std::uint32_t hash = name.empty() ? base + nameless++ : rows_.hash(name, base);
    std::optional<double> value;
    if (section.starts_with(':')) {
      value = take_value(section = section.substr(1));
      if (!value) hash = rows_.hash(take_name(section), hash);
    }
    if (const double weight = scale * value.value_or(1); weight > 0)
      terms.push_back({word_at(hash % rows_.size()), weight});
    if (!section.empty() && vw_space.find(section[0]) == std::string_view::npos) return false;
  }
  return true;
}

}  // namespace adlda
