#include "records/times.h"

#include <cmath>
#include <map>
#include <utility>

#include "base/errors.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "records/time_pattern.h"
#include "records/time_zones.h"

namespace adlda {
namespace {

namespace chrono = std::chrono;

constexpr std::string_view time_spellings =
    "2020-02-12T08:05:00+08:00 (ISO 8601), 2020/2/12 8:05 PM, 2020年2月12日 or Unix time";
constexpr int first_year = 1000;
constexpr std::size_t max_time_bytes = 200;
constexpr std::string_view spreadsheet_format = "spreadsheet";
constexpr chrono::local_days spreadsheet_epoch{chrono::year(1899) / 12 / 30};
constexpr std::string_view unix_format = "%s";
/// Midnight at the start of one of these stands for a missing time.
constexpr std::array placeholder_days{spreadsheet_epoch, chrono::local_days(chrono::year(1900) / 1 / 1),
                                      chrono::local_days()};

UnreadTime unreadable() {
  return {"cannot be read", fmt::format("write it as {}, or give its {}", time_spellings, opt::time_format)};
}

/// In hours. Those of RFC 2822, and others with only one meaning: not CST, IST or BST.
const std::map<std::string_view, int> zone_offsets{
    {"est", -5},  {"edt", -4},  {"cdt", -5},  {"mst", -7}, {"mdt", -6}, {"pst", -8}, {"pdt", -7},
    {"akst", -9}, {"akdt", -8}, {"hst", -10}, {"wet", 0},  {"west", 1}, {"cet", 1},  {"cest", 2},
    {"eet", 2},   {"eest", 3},  {"msk", 3},   {"hkt", 8},  {"sgt", 8},  {"jst", 9},  {"kst", 9},
    {"aest", 10}, {"aedt", 11}, {"nzst", 12}, {"nzdt", 13}};

}  // namespace

/// Its results have the type LocalTime on either clock. On the universal one, that is the time in UTC.
class TimeParser::State {
 public:
  State(const Options& options, Clock clock)
      : options_(options),
        clock_(clock),
        zone_(zone_named(options[opt::time_zone])),
        format_(options[opt::time_format]) {
    if (!format_.empty() && format_ != unix_format && format_ != spreadsheet_format)
      pattern_.emplace(format_);
  }

  LocalTime parse(std::string_view text) {
    if (text == last_text_ && last_time_) return *last_time_;
    if (text.size() > max_time_bytes) throw unreadable();
    const bool is_number =
        text.find_first_not_of("0123456789.eE+") == std::string_view::npos && parse_number<double>(text);
    const LocalTime time = is_number && !pattern_ ? from_number(text)
                           : format_.empty()      ? from_words(fold(text))
                                                  : by_pattern(std::string(text));
    if (!is_possible(time)) throw UnreadTime{"is one that no post can have", "correct it"};
    last_text_ = text;
    return *(last_time_ = time);
  }

  std::optional<bool>& is_day_first() { return is_day_first_; }

 private:
  bool is_possible(LocalTime time) const {
    const auto is_start_of = [&](chrono::local_days day) {
      return time == of_written(day) || time == in_zone(day.time_since_epoch());
    };
    return time >= chrono::local_days(chrono::year(first_year) / 1 / 1) && time < latest_ &&
           (time > LocalTime(chrono::days(1)) || std::ranges::none_of(placeholder_days, is_start_of));
  }

  /// An instant, on the parser's clock.
  LocalTime in_zone(chrono::seconds unix_time) const {
    if (clock_ == Clock::universal) return LocalTime(unix_time);
    return LocalTime(unix_time + chrono::seconds(zone_.At(absl::FromUnixSeconds(unix_time.count())).offset));
  }

  /// A time without a zone, on the parser's clock. It is in the user's zone, or else in UTC.
  LocalTime of_written(LocalTime written) const {
    if (clock_ == Clock::local) return written;
    const absl::CivilSecond civil = absl::CivilSecond(1970) + written.time_since_epoch().count();
    return LocalTime(chrono::seconds(absl::ToUnixSeconds(absl::FromCivil(civil, zone_))));
  }

  LocalTime from_number(std::string_view text) {
    const double number = *parse_number<double>(text);
    if (number >= 1e19) throw unreadable();
    if (format_ == spreadsheet_format)
      return of_written(spreadsheet_epoch + chrono::seconds(std::llround(std::min(number, 1e7) * 86'400)));
    if (text.find_first_of("eE") < 8)
      throw UnreadTime{"was rounded by a spreadsheet", "export that column as text"};
    const std::string digits = fmt::format("{:.0f}", std::floor(number));
    if (digits.size() == 5)
      throw UnreadTime{
          "looks like a spreadsheet's serial number of a day",
          fmt::format("pass {}, or save the column as dates", opt::time_format.set_to("spreadsheet"))};
    if (digits.size() == 4 && text.size() > 4 && !text.ends_with(".0"))
      throw UnreadTime{"is ambiguous: it may be a month or a fraction of a year",
                       fmt::format("pass {}", opt::time_format.set_to("%Y.%m"))};
    const std::optional<LocalTime> packed =
        format_.empty() && number == std::floor(number) ? from_packed(digits) : std::nullopt;
    const std::optional<LocalTime> unix_time = from_unix(number, digits.size());
    if (packed && unix_time && is_possible(*packed) && is_possible(*unix_time))
      throw UnreadTime{"is ambiguous: it may be Unix time or a date",
                       fmt::format("pass {}, or %Y%m%d%H", opt::time_format.set_to("%s"))};
    if (packed && (!unix_time || is_possible(*packed))) return *packed;
    if (unix_time) return *unix_time;
    throw number == 0 ? UnreadTime{"is one that no post can have", "correct it"} : unreadable();
  }

  /// Unix time in seconds, milliseconds, microseconds or nanoseconds, judged by the number of digits.
  std::optional<LocalTime> from_unix(double number, std::size_t digits) const {
    if (digits < 9 || digits % 3 == 2 || (digits == 12 && number < 3e11)) return std::nullopt;
    const std::size_t thousands = (digits - 9) / 3;
    return in_zone(chrono::seconds(static_cast<std::int64_t>(number / std::pow(1000, thousands))));
  }

  /// From yyyy to yyyyMMddHHmmssSSS. Six digits could also be yyMMdd.
  std::optional<LocalTime> from_packed(const std::string& digits) {
    const std::size_t size = digits.size();
    if (size == 6)
      throw UnreadTime{"is ambiguous: it may be a month or a day",
                       fmt::format("pass {}, or %y%m%d", opt::time_format.set_to("%Y%m"))};
    if ((size % 2 == 1 && size != 17) || size < 4 || size == 16 || size > 17 ||
        (size > 8 && !digits.starts_with("19") && !digits.starts_with("20")))
      return std::nullopt;
    std::string spaced = digits.substr(0, 4);  // strptime would take 13 as a month 1 and a day 3.
    for (std::size_t at = 4; at < std::min<std::size_t>(size, 14); at += 2)
      spaced += ' ' + digits.substr(at, 2);
    TimeText text(spaced);
    text.fields.tm_hour = 0;
    const std::string pattern = std::string("%Y %m %d %H %M %S").substr(0, spaced.size() - 2);
    if (!text.take({pattern.c_str()}) || !text.is_done() || !date_of(text.fields).ok()) return std::nullopt;
    return placed(text);
  }

  LocalTime by_pattern(const std::string& written) const {
    TimeText text(written);
    if (!pattern_ || !pattern_->read(text))
      throw UnreadTime{fmt::format("does not fit {} {}", opt::time_format, excerpt(format_)),
                       "correct one of them"};
    const LocalTime time = placed(text);
    if (pattern_->has_weekday() &&
        chrono::weekday(date_of(text.fields)).c_encoding() != static_cast<unsigned>(text.fields.tm_wday))
      throw UnreadTime{"does not fall on the weekday that it names",
                       fmt::format("correct it, or check {}", opt::year)};
    return time;
  }

  LocalTime from_words(const std::string& written) {
    TimeText text(written);
    const std::size_t digits = std::min(written.size(), written.find_first_not_of("0123456789"));
    const bool has_date =
        digits == 8   ? text.take({"%Y%m%d"})
        : digits == 4 ? text.take({"%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y 年%m 月%d 日", "%Y年%m月%d号",
                                   "%Y-%b-%d", "%Y %b %d", "%Y-%m", "%Y/%m", "%Y年%m月", "%Y年"})
                      : take_named_month(text) || text.take({"%m月%d日", "%m月%d号"}) ||
                            take_day_and_month(text, written);
    text.take({" 星期一", " 星期二", " 星期三", " 星期四", " 星期五", " 星期六", " 星期日", " 星期天"});
    if (!has_date || !text.take_time_of_day()) throw unreadable();
    text.take_zone();
    if (text.fields.tm_year == TimeText::unset) text.take({" %Y"});  // Where ctime and Twitter have it.
    if (!text.is_done()) throw unreadable();
    return placed(text);
  }

  static bool take_named_month(TimeText& text) {
    if (text.take({"%a"})) text.skip(",. ");
    if (!text.take({"%d %b", "%d-%b", "%d. %b", "%d/%b"})) {
      TimeText month = text;
      if (month.take({"%b %Y"}) && month.is_done() && month.fields.tm_year >= first_year - 1900)
        return (text = month).is_done();
      if (!text.take({"%b %d", "%b. %d"})) return false;
      text.take({"st", "nd", "rd", "th"});
    }
    // What follows may be a year, or an hour.
    TimeText with_year = text;
    with_year.skip(",-/ ");
    TimeText as_hour = with_year;
    if (!as_hour.take({"%H:%M"}) && with_year.take({"%Y:", "%Y"})) text = with_year;
    return true;
  }

  bool take_day_and_month(TimeText& text, const std::string& written) {
    TimeText day_first = text;
    TimeText month_first = text;
    const bool may_be_day_first = day_first.take({"%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y", "%d/%m"});
    const bool may_be_month_first = month_first.take({"%m/%d/%Y", "%m-%d-%Y", "%m.%d.%Y", "%m/%d", "%m-%d"});
    if (!may_be_day_first && !may_be_month_first) return false;
    text = may_be_day_first ? day_first : month_first;
    check_whole_year(text.fields);
    if (!may_be_day_first || !may_be_month_first) {
      if (written.find('-') < 3 && text.fields.tm_year == TimeText::unset) return true;  // Weibo's 02-12.
      if (is_day_first_ == !may_be_day_first)
        throw UnreadTime{"has its day and month in another order than an earlier one",
                         "write all dates in one way"};
      is_day_first_ = may_be_day_first;
    } else if (day_first.fields.tm_mon != month_first.fields.tm_mon) {
      if (!is_day_first_)
        throw UnreadTime{"is ambiguous: its day or its month may come first",
                         fmt::format("pass {}, such as %d/%m/%Y or %m/%d/%Y", opt::time_format)};
      text = *is_day_first_ ? day_first : month_first;
    }
    return true;
  }

  static void check_whole_year(const std::tm& fields) {
    if (fields.tm_year != TimeText::unset && fields.tm_year + 1900 < 100 && fields.tm_year + 1900 > 1)
      throw UnreadTime{"is ambiguous, as it has no whole year",
                       fmt::format("pass {}, such as %y-%m-%d or %m/%d/%y", opt::time_format)};
  }

  static chrono::year_month_day date_of(const std::tm& fields) {
    return chrono::year(fields.tm_year + 1900) / (fields.tm_mon + 1) / fields.tm_mday;
  }

  LocalTime placed(TimeText& text) const {
    std::tm& fields = text.fields;
    check_whole_year(fields);
    if (fields.tm_year == TimeText::unset) {
      if (!options_[opt::year]) throw UnreadTime{"has no year", fmt::format("pass {}", opt::year)};
      fields.tm_year = *options_[opt::year] - 1900;
    }
    if (!date_of(fields).ok()) throw unreadable();
    const LocalTime written = chrono::local_days(date_of(fields)) +
                              chrono::seconds((fields.tm_hour * 60 + fields.tm_min) * 60 + fields.tm_sec +
                                              static_cast<int>(text.fraction_seconds));
    const bool has_zone = fields.tm_gmtoff != TimeText::unset || !text.zone_name.empty();
    if (!has_zone) return of_written(written);
    if ((keeps_own_clock_ && is_zone(text.zone_name)) || std::ranges::count(placeholder_days, written) > 0)
      return of_written(written);
    return in_zone(written.time_since_epoch() - (text.zone_name.empty()
                                                     ? chrono::seconds(fields.tm_gmtoff)
                                                     : offset_of(text.zone_name, written)));
  }

  static bool is_zone(const std::string& name) {
    return name.empty() || (name.ends_with('t') && name.size() <= 4) || zone_offsets.contains(name);
  }

  /// The user's own zone comes first, since Java writes China's time as CST.
  chrono::seconds offset_of(const std::string& name, LocalTime written) const {
    for (const int months : {0, 6}) {  // Tries both standard and daylight saving time.
      const auto there =
          zone_.At(absl::FromUnixSeconds((written.time_since_epoch() + chrono::months(months)).count()));
      if (ascii_lower(there.zone_abbr) == name) return chrono::seconds(there.offset);
    }
    if (const auto known = zone_offsets.find(name); known != zone_offsets.end())
      return chrono::hours(known->second);
    if (!is_zone(name)) throw unreadable();
    throw UnreadTime{
        "has a zone that is unknown or ambiguous",
        fmt::format("name the zone that it stands for with {}, such as Asia/Shanghai", opt::time_zone)};
  }

  Options options_;
  Clock clock_;
  /// Whether a time with an offset keeps its own local date. Hourly periods and half-lives need a common
  /// clock, so for them times are converted to UTC.
  bool keeps_own_clock_ = clock_ == Clock::local && !options_.has(opt::time_zone) &&
                          !options_.has(opt::half_life) && options_[opt::period] != Period::hour;
  absl::TimeZone zone_;
  std::string format_;
  std::optional<TimePattern> pattern_;
  /// Scheduled posts may lie a little ahead.
  LocalTime latest_{chrono::floor<chrono::seconds>(chrono::system_clock::now().time_since_epoch()) +
                    chrono::years(1)};
  std::optional<bool> is_day_first_;
  std::string last_text_;  // A cache: sorted rows repeat their dates.
  std::optional<LocalTime> last_time_;
};

TimeParser::TimeParser(const Options& options, Clock clock)
    : state_(std::make_unique<State>(options, clock)) {}

TimeParser::~TimeParser() = default;

std::optional<bool>& TimeParser::is_day_first() { return state_->is_day_first(); }

chrono::seconds TimeParser::parse(std::string_view text) {
  return state_->parse(trim(text)).time_since_epoch();
}

}  // namespace adlda
