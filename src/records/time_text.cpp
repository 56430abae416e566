#include "records/time_text.h"

#include <algorithm>
#include <clocale>

#include "base/strings.h"

namespace adlda {

std::tm TimeText::unset_fields() {
  std::tm fields{};
  fields.tm_year = unset;
  fields.tm_hour = unset;
  fields.tm_gmtoff = unset;
  fields.tm_mday = 1;
  return fields;
}

bool TimeText::take(std::initializer_list<const char*> patterns) {
  static const locale_t english = ::newlocale(LC_ALL_MASK, "C", nullptr);  // Whatever the process has set.
  return std::ranges::any_of(patterns, [&](const char* pattern) {
    std::tm tried = fields;
    const char* const end = ::strptime_l(at_, pattern, &tried, english);
    if (end == nullptr || (end > at_ && is_digit(end[-1]) && is_digit(*end))) return false;
    fields = tried;
    at_ = end;
    return true;
  });
}

bool TimeText::take_word(std::initializer_list<std::string_view> words) {
  skip(" ");
  const auto found = std::ranges::find_if(
      words, [&](std::string_view word) { return ::strncasecmp(at_, word.data(), word.size()) == 0; });
  if (found != words.end()) at_ += found->size();
  return found != words.end();
}

bool TimeText::take_time_of_day() {
  double last_unit = 1;
  bool is_morning = false;
  bool is_afternoon = false;
  if (fields.tm_hour == unset) {
    fields.tm_hour = 0;
    skip(" ,");
    take_word({"at ", "t", "_"});
    is_morning = take_word({"上午", "凌晨", "早上"});
    is_afternoon = take_word({"下午", "晚上"});
    skip(" ");
    if (!is_digit(*at_)) return !is_morning && !is_afternoon;
    const std::size_t packed = std::strspn(at_, "0123456789");
    if (take({"24:00:00", "24:00", "240000"})) {
      fields.tm_hour = 24;
    } else if (take({"%H:%M:%S", "%H时%M分%S秒", "%H点%M分%S秒"}) || (packed == 6 && take({"%H%M%S"}))) {
      fields.tm_sec = std::min(fields.tm_sec, 59);  // A leap second stays in its minute.
    } else if (take({"%H:%M", "%H时%M分", "%H点%M分"}) || (packed == 4 && take({"%H%M"}))) {
      last_unit = 60;
    } else if (packed <= 2 && take({"%H时", "%H点", "%H"})) {
      last_unit = 3600;
    } else {
      return false;
    }
  }
  if ((*at_ == '.' || *at_ == ',') && is_digit(at_[1])) {
    for (++at_; is_digit(*at_); ++at_) fraction_seconds += (*at_ - '0') * (last_unit /= 10);
  }
  is_morning |= take_word({"am", "a.m."});
  is_afternoon |= take_word({"pm", "p.m."});
  if (is_morning && fields.tm_hour > 12) return false;
  if (is_morning || is_afternoon) fields.tm_hour = fields.tm_hour % 12 + (is_afternoon ? 12 : 0);
  return true;
}

void TimeText::take_zone() {
  if (take_word({"utc", "gmt", "ut", "z"})) fields.tm_gmtoff = 0;
  skip(" ");
  if (*at_ == '+' || *at_ == '-') {
    const int sign = *at_ == '-' ? -1 : 1;
    if (is_digit(at_[1]) && !is_digit(at_[2]) && at_[2] != ':') {  // GMT+8, which strptime refuses.
      fields.tm_gmtoff = sign * (at_[1] - '0') * 3600;
      at_ += 2;
    } else {
      take({"%z"});
    }
  }
  if (fields.tm_gmtoff != unset) skip(" ");
  const std::string_view rest = at_;
  const std::size_t size =
      std::min(rest.size(), ascii_lower(rest.substr(0, 6)).find_first_not_of("abcdefghijklmnopqrstuvwxyz"));
  if (size >= 3 && size <= 5) {
    if (fields.tm_gmtoff == unset) zone_name = ascii_lower(rest.substr(0, size));
    at_ += size;
  } else if (fields.tm_gmtoff != unset && (*at_ == '+' || *at_ == '-')) {
    TimeText again = *this;  // Go repeats the offset of a zone that has no name.
    if (again.take({"%z"}) && again.fields.tm_gmtoff == fields.tm_gmtoff) at_ = again.at_;
  }
  skip(" ");
  if (take_word({"m=+", "m=-"})) skip("0123456789.");  // Go's monotonic clock.
  // JavaScript and mail name the zone again in brackets, as Java does.
  if (fields.tm_gmtoff != unset &&
      ((*at_ == '(' && rest.ends_with(')')) || (*at_ == '[' && rest.ends_with(']'))))
    at_ = rest.end();
}

}  // namespace adlda
