#include "api/calls.h"

#include <algorithm>
#include <iostream>

#include "base/machine.h"
#include "base/unicode.h"
#include "options/table.h"

namespace adlda {

std::string spelt_for_caller(std::string_view message) {
  return spell_options(message, [](std::string_view id, std::string_view value) {
    return fmt::format("{}{}{}", id, value.empty() ? "" : " ", value);
  });
}

std::size_t threads_for_texts(std::size_t num_texts, std::optional<std::size_t> wanted) {
  constexpr std::size_t texts_worth_a_thread = 32;
  if (wanted) spelling_errors([&] { opt::threads.check(std::uint64_t{*wanted}); });
  const std::size_t most = num_texts / texts_worth_a_thread;
  return most <= 1 ? 1 : std::min(most, wanted ? *wanted : core_budget());
}

void Warnings::warn(const std::string& text) {
  if (on_warning_) return on_warning_(spelt_for_caller(text));
  std::cerr << "adlda: warning: " + spelt_for_caller(text) + '\n';
}

std::string checked_text(std::string_view text, std::string_view name) {
  if (!is_utf8(text)) throw InputError(fmt::format("{} is not valid UTF-8", name), "convert it");
  std::string checked(text);
  std::ranges::replace(checked, '\0', ' ');
  return checked;
}

std::string checked_document(std::string_view text, std::size_t number) {
  return checked_text(text, fmt::format("document {}", number));
}

}  // namespace adlda
