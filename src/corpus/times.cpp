#include "corpus/times.h"

#include <fmt/format.h>
#include <unicode/errorcode.h>
#include <unicode/gregocal.h>
#include <unicode/smpdtfmt.h>
#include <unicode/tzfmt.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/strings.h"
#include "text/white_space.h"

namespace adlda {
namespace {

using Formats = std::vector<std::unique_ptr<icu::SimpleDateFormat>>;

/// Others are typing errors or stand for null.
constexpr int first_year = 1000;
constexpr int last_year = 2999;

void check_dates(const icu::ErrorCode& status) {
  if (status.isFailure() != 0)
    throw std::runtime_error(std::string("ICU cannot read dates: ") + status.errorName());
}

Formats formats_of(std::initializer_list<const char16_t*> patterns) {
  Formats formats;
  icu::ErrorCode status;
  for (const char16_t* pattern : patterns) {
    formats.push_back(
        std::make_unique<icu::SimpleDateFormat>(icu::UnicodeString(pattern), icu::Locale::getUS(), status));
    formats.back()->setLenient(0);
  }
  check_dates(status);
  return formats;
}

std::unique_ptr<icu::TimeZone> zone_named(const std::string& name) {
  const bool is_offset = name.starts_with('+') || name.starts_with('-');
  const std::string id = is_offset                                    ? "GMT" + name
                         : name.starts_with("UTC") && name.size() > 3 ? "GMT" + name.substr(3)
                                                                      : name;
  std::unique_ptr<icu::TimeZone> zone(icu::TimeZone::createTimeZone(icu::UnicodeString::fromUTF8(id)));
  // ICU takes CST for Chicago's time, where these users would mean China's.
  if (*zone == icu::TimeZone::getUnknown() || (name.size() == 3 && name.ends_with("ST")))
    throw InputError(fmt::format("--time-zone {} is not known, or is ambiguous", excerpt(name)),
                     "use a name such as Asia/Shanghai, or an offset such as +08:00");
  return zone;
}

}  // namespace

class TimeParser::State {
 public:
  explicit State(const std::string& zone) : zone_(zone_named(zone)) {
    check_dates(status_);
    calendar_.setLenient(0);
  }

  std::optional<LocalTime> parse(std::string_view text) {
    if (text == last_text_) return last_time_;
    last_text_ = text;
    const std::size_t digits = std::min(text.size(), text.find_first_not_of("0123456789"));
    const auto number = parse_number<double>(text);
    if (number && (digits == 9 || digits == 10)) return last_time_ = in_zone(*number * 1000);
    if (number && (digits == 12 || digits == 13) && *number > 3e11) return last_time_ = in_zone(*number);
    return last_time_ = parse_written(text, digits);
  }

 private:
  LocalTime in_zone(UDate milliseconds) const {
    std::int32_t standard = 0;
    std::int32_t summer = 0;
    icu::ErrorCode status;
    zone_->getOffset(milliseconds, 0, standard, summer, status);
    check_dates(status);
    return as_written(milliseconds + standard + summer);
  }
  static LocalTime as_written(UDate milliseconds) {
    return LocalTime(
        std::chrono::floor<std::chrono::seconds>(std::chrono::duration<double, std::milli>(milliseconds)));
  }

  /// Fills fields of the calendar by the first of `formats` that fits, and moves on.
  bool take(const Formats& formats) {
    return std::ranges::any_of(formats, [&](const auto& format) {
      icu::ParsePosition position(at_);
      format->parse(text_, calendar_, position);
      return std::exchange(at_, position.getIndex()) < position.getIndex();
    });
  }
  bool skip(std::u16string_view characters) {
    const std::int32_t before = at_;
    while (at_ < text_.length() && characters.find(text_[at_]) != std::u16string_view::npos) ++at_;
    return at_ > before;
  }
  /// In milliseconds.
  std::optional<std::int32_t> take_offset() {
    skip(u" ");
    if (text_.compare(at_, 3, u"UTC") == 0 || text_.compare(at_, 3, u"GMT") == 0) {
      if ((at_ += 3) == text_.length()) return 0;
    }
    icu::ParsePosition position(at_);
    const std::int32_t offset = offsets_->parseOffsetISO8601(text_, position);
    return std::exchange(at_, position.getIndex()) < position.getIndex() ? std::optional(offset)
                                                                         : std::nullopt;
  }

  std::optional<LocalTime> parse_written(std::string_view text, std::size_t leading_digits) {
    text_ = icu::UnicodeString::fromUTF8(text);
    at_ = 0;
    calendar_.clear();
    std::optional<std::int32_t> offset;
    if (leading_digits == 0) {
      if (!take(day_first_) || !(offset = take_offset()) || !skip(u" ") || !take(year_)) return std::nullopt;
    } else {
      if (!(leading_digits == 4 && take(dates_)) && !(leading_digits == 8 && take(packed_date_)))
        return std::nullopt;
      skip(u" T");
      if (at_ < text_.length() && !take(leading_digits == 4 ? times_ : packed_time_)) return std::nullopt;
      if (skip(u".,")) skip(u"0123456789");
      offset = take_offset();
    }
    icu::ErrorCode status;
    const UDate time = calendar_.getTime(status);
    const int year = calendar_.get(UCAL_YEAR, status);
    if (status.isFailure() != 0 || at_ < text_.length() || year < first_year || year > last_year)
      return std::nullopt;
    return offset ? in_zone(time - *offset) : as_written(time);
  }

  icu::ErrorCode status_;
  std::unique_ptr<icu::TimeZone> zone_;
  icu::GregorianCalendar calendar_{*icu::TimeZone::getGMT(), status_};
  std::unique_ptr<icu::TimeZoneFormat> offsets_{
      icu::TimeZoneFormat::createInstance(icu::Locale::getUS(), status_)};
  Formats dates_ = formats_of({u"y-M-d", u"y/M/d", u"y.M.d", u"y年M月d日"});
  Formats times_ = formats_of({u"H:m:s", u"H:m", u"H时m分s秒", u"H时m分"});
  Formats packed_date_ = formats_of({u"yyyyMMdd"});
  Formats packed_time_ = formats_of({u"HHmmss", u"H:m:s"});
  Formats day_first_ = formats_of({u"EEE MMM d H:m:s"});
  Formats year_ = formats_of({u"y"});
  icu::UnicodeString text_;
  std::int32_t at_ = 0;
  std::string last_text_;  // Rows in order repeat their dates.
  std::optional<LocalTime> last_time_;
};

TimeParser::TimeParser(const std::string& zone) : state_(std::make_unique<State>(zone)) {}
TimeParser::~TimeParser() = default;

std::optional<LocalTime> TimeParser::parse(std::string_view text) { return state_->parse(trim(text)); }

}  // namespace adlda
