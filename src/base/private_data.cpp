#include "base/private_data.h"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <vector>

#include "base/strings.h"
#include "base/unicode.h"

namespace adlda {
namespace {

using Codes = std::u32string_view;
using Names = std::initializer_list<Codes>;

constexpr std::size_t least_digits_together = 7;
constexpr std::size_t least_digits_in_groups = 10;
constexpr char32_t zero_width_space = 0x200B;
constexpr std::size_t mobile_digits = 11;
constexpr std::size_t id_card_digits = 18;
constexpr std::size_t longest_gap = 4;  // Between the groups of a number.
constexpr std::size_t shortest_handle = 5;
constexpr std::size_t longest_mention = 30;
constexpr std::size_t longest_account = 64;
constexpr std::size_t longest_introduction = 10;  // Between "微信" or "phone" and what it introduces.

const Names messengers{U"微信",  U"威信",     U"薇信",     U"v信",       U"加v",     U"加微",   U"扣扣",
                       U"企鹅",  U"钉钉",     U"qq",       U"vx",        U"wx",      U"weixin", U"wechat",
                       U"skype", U"telegram", U"whatsapp", U"kakaotalk", U"discord", U"t.me/"};
/// These are ordinary words too, so only a handle with a digit or an underscore counts after them.
const Names vague_messengers{U"v",   U"薇",        U"v x",  U"tg",     U"line",
                             U"ins", U"instagram", U"抖音", U"支付宝", U"qq群"};
const Names words_for_phone{U"电话", U"手机", U"座机", U"热线", U"联系", U"致电", U"拨打",  U"電話", U"手機",
                            U"熱線", U"聯繫", U"聯絡", U"致電", U"撥打", U"tel",  U"phone", U"call"};
const Names usual_domains{U"com", U"cn", U"net", U"org", U"edu", U"gov", U"de", U"ru", U"jp", U"uk", U"fr"};

bool is_plain_ideograph(char32_t code) { return code >= 0x4E00 && code <= 0x9FFF; }
bool is_decimal(char32_t code) { return code >= '0' && code <= '9'; }
bool is_wordy(char32_t code) { return is_ascii_alphanumeric(code) || (code >= 0x80 && is_letter(code)); }
bool is_spaced_letter(char32_t code) {
  return is_ascii_alphanumeric(code) || (code >= 0x80 && !is_unspaced(code) && is_letter(code));
}
bool is_in_account(char32_t code) { return is_spaced_letter(code) || is_among(code, U"._-+%"); }

/// One plain character for all the ways to write it, or 0 for one that is not seen by itself.
char32_t folded_code(char32_t code, std::string_view bytes) {
  if (code < 0x80) {
    if (code >= 'A' && code <= 'Z') return code - 'A' + 'a';
    return code <= ' ' ? ' ' : is_among(code, U"[{<") ? '(' : is_among(code, U"]}>") ? ')' : code;
  }
  const auto character = static_cast<UChar32>(code);
  const std::uint32_t category = U_GET_GC_MASK(character);
  if ((category & (U_GC_M_MASK | U_GC_CF_MASK)) != 0) return 0;
  if ((category & U_GC_N_MASK) != 0) {
    const double value = u_getNumericValue(character);
    if (value >= 0 && value <= 9 && value == static_cast<int>(value))
      return '0' + static_cast<char32_t>(value);
  }
  if ((category & U_GC_Z_MASK) != 0) return ' ';
  if ((category & U_GC_PD_MASK) != 0 || is_among(code, U"−ー─")) return '-';
  if ((category & (U_GC_PS_MASK | U_GC_PI_MASK)) != 0) return '(';
  if ((category & (U_GC_PE_MASK | U_GC_PF_MASK)) != 0) return ')';
  if (u_hasBinaryProperty(character, UCHAR_CHANGES_WHEN_NFKC_CASEFOLDED) == 0) return code;
  const std::string plain = fold(bytes);
  if (plain.empty()) return 0;
  return U8_IS_SINGLE(plain[0]) ? folded_code(static_cast<char32_t>(plain[0]), {})
                                : first_character(plain).code;
}

/// The first character, where a web page's spelling of a space, an @ or a dot is one too, and a short tag is
/// none.
Character first_through_markup(std::string_view text) {
  if (text[0] != '&' && text[0] != '%' && text[0] != '<') return first_character(text);
  constexpr std::array<std::pair<std::string_view, char32_t>, 4> references{
      {{"&nbsp;", ' '}, {"&#160;", ' '}, {"&#64;", '@'}, {"&#46;", '.'}}};
  for (const auto& [spelling, code] : references) {
    if (text.starts_with(spelling)) return {code, spelling.size()};
  }
  if (text.starts_with("%40") && text.size() > 3 && is_ascii_alphanumeric(text[3])) return {'@', 3};
  const std::string_view tag = text.substr(0, std::string_view("</strong>").size());
  const std::size_t end = tag.find_first_not_of("/abcdefghijklmnopqrstuvwxyz", 1);
  const bool is_tag = text[0] == '<' && end < tag.size() && tag[end] == '>' && !tag.starts_with("<at>");
  return is_tag ? Character{zero_width_space, end + 1} : first_character(text);
}

/// The digit that a character may stand for in a number that is meant to pass a filter.
char32_t disguised_digit(char32_t code) {
  if (code < 0x80) return is_decimal(code) ? code : code == 'o' ? '0' : 0;
  constexpr Codes numerals = U"零一二三四五六七八九零壹贰叁肆伍陆柒捌玖零幺";
  const std::size_t found = numerals.find(code);
  return found == Codes::npos ? 0 : '0' + static_cast<char32_t>(found % 10);
}

bool is_year(Codes group) {
  return group.size() == 4 && (group.starts_with(U"19") || group.starts_with(U"20"));
}
bool is_packed_date(Codes group) {
  return group.size() == 8 && is_year(group.substr(0, 4)) && group.substr(4, 2) >= U"01" &&
         group.substr(4, 2) <= U"12" && group.substr(6) <= U"31";
}
bool is_year_or_round(Codes group) { return is_year(group) || group.ends_with(U"00"); }

enum class LongNumbers { hide, keep };

class PrivateParts {
 public:
  PrivateParts(std::string_view text, LongNumbers long_numbers) : long_numbers_(long_numbers) {
    folded_.reserve(text.size());
    starts_.reserve(text.size() + 1);
    for (std::size_t byte = 0; byte < text.size();) {
      const auto [code, size] = first_through_markup(text.substr(byte));
      if (const char32_t plain =
              is_plain_ideograph(code) ? code : folded_code(code, text.substr(byte, size))) {
        folded_ += plain;
        starts_.push_back(byte);
      }
      byte += size;
    }
    starts_.push_back(text.size());
    codes_ = folded_;
    for (std::size_t at = 0; at < codes_.size(); ++at) look_at(at);
    std::ranges::sort(parts_);
  }

  /// Calls `visit(start, end)` with the bytes of each part, in order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t next = 0; next < parts_.size();) {
      auto [start, end] = parts_[next++];
      for (; next < parts_.size() && parts_[next].first <= end; ++next)
        end = std::max(end, parts_[next].second);
      visit(starts_[start], starts_[end]);
    }
  }

 private:
  char32_t code(std::size_t at) const { return at < codes_.size() ? codes_[at] : 0; }
  Codes between(std::size_t start, std::size_t end) const { return codes_.substr(start, end - start); }

  template <class Belongs>
  std::size_t end_of(std::size_t at, std::size_t limit, Belongs belongs) const {
    for (; at < codes_.size() && limit > 0 && belongs(codes_[at]); --limit) ++at;
    return at;
  }
  template <class Belongs>
  std::size_t start_of(std::size_t at, std::size_t limit, Belongs belongs) const {
    for (; at > 0 && limit > 0 && belongs(codes_[at - 1]); --limit) --at;
    return at;
  }
  /// The end of the first of `spellings` that stands at `at`, or else `at`.
  std::size_t after_any(std::size_t at, Names spellings) const {
    const auto* const found = std::ranges::find_if(
        spellings, [&](Codes spelling) { return codes_.substr(at).starts_with(spelling); });
    return found == spellings.end() ? at : at + found->size();
  }

  void look_at(std::size_t at) {
    const char32_t first = codes_[at];
    if (first == '1' || first == U'一' || first == U'壹' || first == U'幺') look_for_mobile(at);
    if (is_plain_ideograph(first)) return;
    if (is_decimal(first) && at >= end_of_number_) look_at_number(at);
    if (is_among(first, U"@#( ")) look_for_address(at);
    if (first == '@') look_for_mention(at);
    if (is_spaced_letter(first) && !is_spaced_letter(code(at - 1))) look_for_handle(at);
  }

  /// Letters that touch a number are part of it, as the X of an id card is.
  void hide_number(std::size_t start, std::size_t end) {
    parts_.emplace_back(start_of(start, longest_account, is_ascii_alphanumeric),
                        end_of(end, longest_account, is_ascii_alphanumeric));
  }

  /// A Chinese mobile number is known by its digits alone, so anything but words may stand between them.
  void look_for_mobile(std::size_t start) {
    if (is_decimal(code(start - 1)) && !between(0, start).ends_with(U"86")) return;
    const auto is_gap = [](char32_t code) { return !is_wordy(code) && code != ':' && code != '%'; };
    std::size_t at = start + 1;
    std::size_t num_gaps = 0;
    for (std::size_t digits = 1; digits < mobile_digits; ++digits, ++at) {
      const std::size_t next = end_of(at, longest_gap, is_gap);
      num_gaps += next > at ? 1 : 0;
      const char32_t digit = disguised_digit(code(at = next));
      if (digit == 0 || (digits == 1 && digit < '3')) return;
    }
    // A list of scores or prices has more groups than any number that is not spelt digit by digit.
    constexpr std::size_t most_gaps = 4;
    if (is_decimal(code(at)) || (num_gaps > most_gaps && num_gaps < mobile_digits - 1)) return;
    if (long_numbers_ == LongNumbers::keep && start >= 3 && is_decimal(code(start - 1)) &&
        is_decimal(code(start - 3)))
      return;
    hide_number(start, at);
  }

  void look_at_number(std::size_t start) {
    const auto is_gap = [](char32_t code) { return is_among(code, U" -./_·•・()"); };
    groups_.clear();
    for (std::size_t at = start; is_decimal(code(at)); at = end_of(end_of_number_, longest_gap, is_gap)) {
      end_of_number_ = end_of(at, SIZE_MAX, is_decimal);
      groups_.push_back(between(at, end_of_number_));
    }
    if (is_private_number(start)) hide_number(start, end_of_number_);
  }

  bool is_private_number(std::size_t start) const {
    const auto is_id_card = [&](Codes group) {
      const bool ends_with_x = group.size() == id_card_digits - 1 && code(end_of_group(group)) == 'x';
      return (group.size() == id_card_digits || ends_with_x) && is_packed_date(group.substr(6, 8));
    };
    if (long_numbers_ == LongNumbers::keep) return std::ranges::any_of(groups_, is_id_card);

    std::size_t digits = 0;
    std::size_t in_long_groups = 0;  // In a row. Dates and times have short ones.
    bool has_odd_group = false;
    for (const Codes group : groups_) {
      digits += group.size();
      in_long_groups = group.size() >= 3 ? in_long_groups + group.size() : 0;
      has_odd_group =
          group.size() >= 3 && (has_odd_group || !(is_year_or_round(group) || is_packed_date(group)));
      if (group.size() >= least_digits_together && !is_quantity(group)) return true;
      if (in_long_groups >= least_digits_in_groups && has_odd_group && in_long_groups > group.size())
        return true;
    }
    if (digits < least_digits_together) return false;
    if (is_introduced_by(words_for_phone, start) && !is_year(groups_[0])) return true;
    const bool is_local = groups_.size() == 2 && digits == 8 && groups_[0].size() == 4 &&
                          std::ranges::none_of(groups_, is_year_or_round) &&
                          code(end_of_group(groups_[0])) != '.';
    const bool has_prefix =
        code(start - 1) == '+' || (code(start) == '0' && std::ranges::none_of(groups_, is_year));
    const bool is_social_security =
        groups_.size() == 3 && digits == 9 && groups_[0].size() == 3 && groups_[1].size() == 2;
    return is_local || is_social_security ||
           (has_prefix && digits >= least_digits_in_groups && code(end_of_number_) != ':');
  }

  std::size_t end_of_group(Codes group) const {
    return static_cast<std::size_t>(group.end() - codes_.begin());
  }

  /// Whether a long run of digits is an amount, a date or the decimals of a fraction.
  bool is_quantity(Codes group) const {
    const std::size_t end = end_of_group(group);
    const std::size_t start = end - group.size();
    const bool is_fraction = code(start - 1) == '.' && groups_.size() == 2 && groups_[0].size() == 1;
    return group.size() <= least_digits_in_groups && !group.starts_with('0') &&
           (is_fraction || is_packed_date(group) || group.ends_with(U"0000") ||
            is_among(code(end), U"元人例个万亿份次吨件只名"));
  }

  static bool is_introducing(char32_t code) {
    return (!is_wordy(code) && code != '*') || is_among(code, U"号码號碼是为為爲搜索加请同方式ids");
  }

  /// Whether one of `names` stands shortly before `start`, with only marks and words such as 号码是 between.
  bool is_introduced_by(Names names, std::size_t start) const {
    const std::size_t earliest = start_of(start, longest_introduction, is_introducing);
    for (std::size_t end = earliest; end <= start; ++end) {
      for (const Codes name : names) {
        if (between(0, end).ends_with(name) &&
            (name[0] >= 0x80 || !is_spaced_letter(code(end - name.size() - 1))))
          return true;
      }
    }
    return false;
  }

  std::size_t end_of_account(std::size_t start) const {
    std::size_t end = end_of(start, longest_account, is_in_account);
    while (end > start && !is_spaced_letter(codes_[end - 1]) && codes_[end - 1] != '_') --end;
    return end;
  }

  /// A plain word is a handle only if it is introduced as one, so that "QQ music" stays.
  void look_for_handle(std::size_t start) {
    const std::size_t end = end_of_account(start);
    const Codes word = between(start, end);
    if (word.size() < shortest_handle || std::ranges::count(messengers, word) > 0) return;
    const bool is_odd = word.find_first_of(U"0123456789_") != Codes::npos;
    const Codes introduction = between(start_of(start, longest_introduction, is_introducing), start);
    const bool is_announced =
        introduction.empty() || introduction.find_first_of(U":=(号號是为為爲d") != Codes::npos;
    const bool has_own_prefix = word.starts_with(U"qq") || word.starts_with(U"vx") || word.starts_with(U"wx");
    if ((is_odd && (has_own_prefix || is_introduced_by(vague_messengers, start))) ||
        ((is_odd || is_announced) && is_introduced_by(messengers, start)))
      parts_.emplace_back(start, end);
  }

  /// `sign` may be an @, or what people write for one. Other signs and spaces count only before a usual
  /// domain.
  void look_for_address(std::size_t sign) {
    std::size_t at = after_any(sign, {U"@ ", U"@", U"#", U"(at) ", U"(at)", U" at "});
    if (at == sign) return;
    const bool is_plain = codes_[sign] == '@' && at == sign + 1;
    const auto is_in_label = [](char32_t code) { return is_spaced_letter(code) || code == '-'; };
    constexpr std::size_t most_labels = 8;
    std::size_t end = 0;
    bool has_plain_dots = true;
    for (std::size_t labels = 0; labels < most_labels; ++labels) {
      const std::size_t label_end = end_of(at, longest_account, is_in_label);
      if (label_end == at) break;
      const bool is_usual = std::ranges::count(usual_domains, between(at, label_end)) > 0;
      // "Look at example.com" names no one.
      if (labels > 0 && (is_usual ? codes_[sign] != ' ' || !has_plain_dots : is_plain && has_plain_dots))
        end = label_end;
      at = after_any(label_end, {U" . ", U". ", U".", U"。", U"点", U"點", U" (dot) ", U"(dot)", U" dot "});
      if (at == label_end) break;
      has_plain_dots &= between(label_end, at) == U".";
    }
    if (end == 0) return;
    const std::size_t name_end = code(sign - 1) == ' ' && !is_plain ? sign - 1 : sign;
    std::size_t start = start_of(name_end, longest_account,
                                 [](char32_t code) { return is_in_account(code) || code == '\''; });
    constexpr std::size_t longest_chinese_name = 4;
    if (start == name_end) start = start_of(name_end, longest_chinese_name, is_wordy);
    parts_.emplace_back(start, end);
  }

  /// A Chinese name has no end that can be told, so it may take some words after it.
  void look_for_mention(std::size_t sign) {
    const std::size_t start = code(sign + 1) == ' ' && is_ideograph(code(sign + 2)) ? sign + 2 : sign + 1;
    // Japanese and Thai go on after a Latin name without a space.
    const bool is_latin = code(start) < 0x80;
    const std::size_t end = end_of(start, longest_mention, [&](char32_t code) {
      return is_spaced_letter(code) || is_among(code, U"_-·") ||
             (is_latin ? is_ideograph(code) : is_wordy(code));
    });
    if (end > start) parts_.emplace_back(sign, std::max(end, end_of_account(start)));
  }

  LongNumbers long_numbers_;
  std::u32string folded_;
  Codes codes_;
  std::vector<std::size_t> starts_;  // Each code's byte in the text, and then the text's size.
  std::vector<std::pair<std::size_t, std::size_t>> parts_;  // Ranges of codes, which may overlap.
  std::vector<Codes> groups_;                               // Of the last number's digits.
  std::size_t end_of_number_ = 0;
};

std::string starred(std::string_view text, LongNumbers long_numbers) {
  std::string shown;
  std::size_t done = 0;
  PrivateParts(text, long_numbers).for_each([&](std::size_t start, std::size_t end) {
    (shown += text.substr(done, start - done)) += private_mask;
    done = end;
  });
  return shown += text.substr(done);
}

}  // namespace

std::string without_private(std::string_view text) { return starred(text, LongNumbers::hide); }

std::string value_without_private(std::string_view value) {
  const bool is_one_code = std::ranges::all_of(value, [](char byte) { return byte > ' ' && byte < 0x7F; });
  const bool is_number = parse_number<double>(value) && !value.starts_with('+') &&
                         (!value.starts_with('0') || value.starts_with("0."));
  return starred(value,
                 is_one_code && (is_number || has_letter(value)) ? LongNumbers::keep : LongNumbers::hide);
}

void blank_private(std::string_view text, std::string& wording) {
  PrivateParts(text, LongNumbers::hide).for_each([&](std::size_t start, std::size_t end) {
    wording.replace(start, end - start, end - start, ' ');
  });
}

}  // namespace adlda
