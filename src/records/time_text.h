#pragma once

#include <cstring>
#include <ctime>
#include <initializer_list>
#include <string>
#include <string_view>

namespace adlda {

/// A cursor that parses a timestamp from left to right into the fields of strptime(3).
class TimeText {
 public:
  explicit TimeText(const std::string& text) : at_(text.c_str()) {}

  /// Moves past the first of `patterns` that fits and does not end inside a number.
  bool take(std::initializer_list<const char*> patterns);
  /// A time of day, if one follows: with AM or PM, a fraction, 24:00 or a leap second. False if it is
  /// malformed.
  bool take_time_of_day();
  /// An offset, a zone's abbreviation or both, if they follow.
  void take_zone();
  void skip(const char* characters) { at_ += std::strspn(at_, characters); }
  bool is_done() const { return *at_ == '\0'; }

  static constexpr int unset = -10'000;
  std::tm fields = unset_fields();
  double fraction_seconds = 0;
  std::string zone_name;  // Lower case. Set only if `fields` has no offset.

 private:
  static std::tm unset_fields();
  bool take_word(std::initializer_list<std::string_view> words);

  const char* at_;
};

}  // namespace adlda
