// Stored models with the third tokenizer rules depend on exactly this. All else uses base/private_data.h.
#include <algorithm>
#include <array>

#include "base/strings.h"
#include "base/unicode.h"
#include "text/cleaning.h"

namespace adlda {
namespace {

constexpr std::size_t digits_of_number = 7;
constexpr std::size_t digits_of_grouped_number = 10;
constexpr std::size_t least_digits_of_group = 3;  // So a date with a time is no number.
constexpr std::size_t least_handle_size = 5;

bool is_account_byte(char byte) {
  return is_ascii_alphanumeric(byte) || byte == '_' || byte == '.' || byte == '-' || byte == '+' ||
         byte == '%';
}

/// The end of the letters, digits and inner marks from `at` on.
std::size_t end_of_account(std::string_view text, std::size_t at) {
  std::size_t end = at;
  for (; at < text.size() && is_account_byte(text[at]); ++at)
    end = is_ascii_alphanumeric(text[at]) ? at + 1 : end;
  return end;
}

/// The end of a long number that starts in `text[at, end)`, whose groups may go on past that. Otherwise 0.
std::size_t end_of_number(std::string_view text, std::size_t at, std::size_t end) {
  std::size_t found = 0;
  for (std::size_t digits = 0; at < text.size() && (at < end || digits > 0);) {
    const auto group =
        static_cast<std::size_t>(std::find_if_not(text.begin() + at, text.end(), is_digit) - text.begin()) -
        at;
    digits = group >= least_digits_of_group ? digits + group : 0;
    at += group;
    if (group >= digits_of_number || digits >= digits_of_grouped_number) found = at;
    const std::string_view gap = text.substr(at, 2);
    if (gap.empty() || std::string_view(" -.)").find(gap[0]) == std::string_view::npos) digits = 0;
    at += digits > 0 && gap == ") " ? 2 : 1;
  }
  return found == 0 ? 0 : std::max(end, end_of_account(text, found));
}

bool is_messenger(std::string_view text) {
  constexpr std::array names{"微信", "威信", "薇信",   "v信",    "加v",   "扣扣",     "qq",
                             "vx",   "wx",   "weixin", "wechat", "skype", "telegram", "whatsapp"};
  const std::string end = ascii_lower(text.substr(text.size() - std::min<std::size_t>(text.size(), 8)));
  return std::ranges::any_of(names, [&](const char* name) { return end.ends_with(name); });
}

/// A plain word is a handle only if it is introduced as one, so that "QQ music" stays.
bool is_handle(std::string_view before, std::string_view word) {
  if (word.size() < least_handle_size) return false;
  const bool is_odd = word.find_first_of("0123456789_") != std::string_view::npos;
  if (is_odd && is_messenger(word.substr(0, 2))) return true;
  bool is_introduced = !before.empty() && (before.back() & 0x80) != 0;
  for (const std::string_view link : {" ", ":", "：", " ", "是", "id", "ID", "号码", "号", " "}) {
    if (!before.ends_with(link)) continue;
    before.remove_suffix(link.size());
    is_introduced |= link != " ";
  }
  return (is_odd || is_introduced) && is_messenger(before);
}

}  // namespace

void blank_private_by_third_rules(std::string& text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '@' && !is_ascii_alphanumeric(text[at])) continue;
    const std::size_t end = end_of_account(text, at);
    const std::string_view view = text;
    std::size_t hidden = end_of_number(view, at, end);
    if (text[at] == '@') {
      hidden = end_of_account(view, at + 1);
    } else if (view.substr(end).starts_with('@')) {
      const std::size_t last = end_of_account(view, end + 1);
      if (view.substr(end, last - end).find('.') != std::string_view::npos) hidden = last;
    }
    if (hidden == 0 && is_handle(view.substr(0, at), view.substr(at, end - at))) hidden = end;
    if (hidden > at + 1) std::fill(&text[at], &text[hidden], ' ');
    at = std::max({at + 1, end, hidden}) - 1;
  }
}

}  // namespace adlda
