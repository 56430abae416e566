#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace adlda {

/// Parses the whole of `text` as a number. A leading plus sign is allowed.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
std::string ascii_lower(std::string_view text);

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);

/// "3 ranks", "1 rank"
std::string counted(std::uint64_t number, std::string_view noun);

/// 1500000 as "1.5 MB".
std::string as_size(double bytes);

/// `text` as a quoted JSON string. For per-document output rows, where base/json.h would be slow.
std::string json_string(std::string_view text);

}  // namespace adlda
