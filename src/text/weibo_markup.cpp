#include <algorithm>

#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "text/cleaning.h"

namespace adlda {
namespace {

constexpr std::size_t longest_user_name = 30;
constexpr std::size_t longest_emoticon = 12;
constexpr std::size_t longest_title = 48;
constexpr std::size_t longest_city = 8;
constexpr std::u32string_view measure_words =
    U"个月日号天年岁点次人名例元块万千百亿分小周种条位件只张折米斤公楼室";

bool is_name_character(char32_t code) {
  return is_ascii_alphanumeric(code) || code == '_' || code == '-' || code == U'·' || is_letter(code);
}

bool is_link_character(char32_t code) {
  return code > ' ' && code < 0x7F &&
         std::string_view("\"<>[]()@,").find(static_cast<char>(code)) == std::string_view::npos;
}

bool is_host_character(char32_t code) {
  return is_ascii_alphanumeric(code) || code == '.' || code == '-' || code == '_';
}

/// The bytes of the run of at most `limit` characters that `belongs` accepts at the start of `text`.
std::size_t run_of(std::string_view text, bool (*belongs)(char32_t), std::size_t limit = SIZE_MAX) {
  std::size_t size = 0;
  for (; size < text.size() && limit > 0; --limit) {
    const Character next = first_character(text.substr(size));
    if (!belongs(next.code)) break;
    size += next.size;
  }
  return size;
}

bool looks_like_host(std::string_view name) {
  while (name.ends_with('.')) name.remove_suffix(1);
  constexpr std::array endings{".com", ".cn", ".net", ".org", ".cc", ".tv", ".me", ".ly", ".hk", ".tw"};
  return name.starts_with("www.") ||
         std::ranges::any_of(endings, [&](auto end) { return name.ends_with(end); });
}

// Each of the following gives the bytes of its kind of markup at the start of `text`, or 0.

std::size_t link_size(std::string_view text) {
  const std::size_t host = run_of(text, is_host_character, 253);
  if (host == 0) return 0;
  if (text.substr(host).starts_with('@')) {
    const std::string_view domain =
        text.substr(host + 1, run_of(text.substr(host + 1), is_host_character, 253));
    const std::size_t dot = domain.find('.');
    if (dot != std::string_view::npos && dot + 2 < domain.size()) return host + 1 + domain.size();
  }
  if (!text.starts_with("http:") && !text.starts_with("https:") && !looks_like_host(text.substr(0, host)))
    return 0;
  return run_of(text, is_link_character);
}

std::size_t mention_size(std::string_view text) {
  return text.starts_with('@') ? 1 + run_of(text.substr(1), is_name_character, longest_user_name) : 0;
}

std::size_t emoticon_size(std::string_view text) {
  if (!text.starts_with('[')) return 0;
  const std::size_t name = run_of(text.substr(1), is_name_character, longest_emoticon);
  return text.substr(1 + name).starts_with(']') ? name + 2 : 0;
}

/// Whether a later word in `name` starts with `l`, which is then more likely the icon of the video credit.
bool has_later_icon(std::string_view name) {
  for (std::size_t at = 1; at < name.size(); ++at) {
    if (name[at] == 'l' && !is_ascii_alphanumeric(name[at - 1])) return true;
  }
  return false;
}

/// The site's icon font leaves a letter before a video's credit.
std::size_t credit_size(std::string_view text) {
  if (!text.starts_with('l')) return 0;
  const std::string_view name = text.substr(0, run_of(text, is_name_character, longest_user_name + 6));
  for (const std::string_view credit : weibo_video_credits) {
    const std::size_t at = name.find(credit);
    if (at != std::string_view::npos && !has_later_icon(name.substr(0, at))) return at + credit.size();
  }
  return 0;
}

/// "O" or "L", then the title of the page or video that a link leads to. O型血 and L码 are words.
std::size_t title_size(std::string_view before, std::string_view text) {
  if (text.size() < 2 || (text[0] != 'o' && text[0] != 'l') || before.ends_with(')')) return 0;
  const char32_t first = first_character(text.substr(1)).code;
  if (!(is_ideograph(first) || is_among(first, U"【《“")) || is_among(first, U"型形字码号")) return 0;
  return run_of(
      text, [](char32_t code) { return !is_among(code, U" #@\n。"); }, longest_title);
}

/// "2", then a city, or a city, a dot and a place in it.
std::size_t location_size(std::string_view before, std::string_view text) {
  if (!text.starts_with('2') || !(before.ends_with(' ') || before.ends_with(':'))) return 0;
  const std::size_t city = run_of(text.substr(1), is_ideograph, longest_city);
  const std::string_view after = text.substr(1 + city);
  if (city > 0 && after.starts_with("·"))
    return run_of(
        text, [](char32_t code) { return !is_among(code, U" #@\n"); }, longest_title);
  const bool is_amount = city <= 3 || is_among(first_character(text.substr(1)).code, measure_words);
  return !is_amount && (after.empty() || after.starts_with(' ')) ? 1 + city : 0;
}

/// The low bits of the first three bytes, which tell most Chinese characters apart.
constexpr std::size_t start_of_label(std::string_view text) {
  return (text[0] & 3) << 12 | (text[1] & 63) << 6 | (text[2] & 63);
}

/// A filter that lets most positions skip the search of the labels.
constexpr std::array<bool, 1 << 14> may_start_label = [] {
  std::array<bool, 1 << 14> table{};
  for (const WeiboLabel& label : weibo_labels) table[start_of_label(label.text)] = true;
  return table;
}();

std::size_t label_size(std::string_view before, std::string_view text, std::span<const WeiboLabel> labels,
                       bool reads_icons) {
  if (text.size() < 3 || !may_start_label[start_of_label(text)]) return 0;
  for (const WeiboLabel& label : labels) {
    if (text[0] != label.text[0] || !text.starts_with(label.text)) continue;
    const std::string_view after = text.substr(label.text.size());
    // The c of 展开c is an icon, and that of 展开CBA is not.
    if (reads_icons && is_ascii_alphanumeric(label.text.back()) && !after.empty() &&
        is_ascii_alphanumeric(after[0]))
      continue;
    switch (label.place) {
      case WeiboLabel::Place::anywhere:
        return label.text.size();
      case WeiboLabel::Place::before_mention:
        return label.text.size() - 1;
      case WeiboLabel::Place::before_name: {
        const std::size_t gap = run_of(after, [](char32_t code) { return code == ' '; });
        return label.text.size() + gap + run_of(after.substr(gap), is_name_character, longest_user_name);
      }
      case WeiboLabel::Place::end_of_post:
        if ((before.ends_with(' ') || before.ends_with("..")) && after.empty()) return label.text.size();
    }
  }
  return 0;
}

}  // namespace

void blank_links(std::string& text) {
  for (std::size_t at = 0; (at = text.find("://", at)) != std::string::npos; ++at) {
    const std::string scheme =
        ascii_lower(text.substr(at - std::min<std::size_t>(at, 5), std::min<std::size_t>(at, 5)));
    if (!scheme.ends_with("http") && scheme != "https") continue;
    const std::size_t start = at - (scheme == "https" ? 5 : 4);
    at += run_of(std::string_view(text).substr(at), is_link_character);
    // Chinese text often follows a link without a space, so it belongs to the link only as a parameter's
    // value.
    const bool has_parameters =
        std::string_view(text).substr(start, at - start).find('?') != std::string::npos;
    for (std::size_t more = 1; has_parameters && more > 0; at += more) {
      const std::string_view rest = std::string_view(text).substr(at);
      more =
          run_of(rest, [](char32_t code) { return code > ' ' && code < 0x7F && !is_among(code, U"\"'<>"); });
      if (more == 0 && text[at - 1] == '=') more = run_of(rest, is_letter);
    }
    std::fill(&text[start], &text[at], ' ');
  }
}

void blank_bare_links(std::string& folded) {
  constexpr std::array endings{"com", "cn", "org", "edu", "gov"};
  // These also end names such as asp.net and socket.io, so they need a path.
  constexpr std::array before_path{"net", "io", "co", "be", "ly", "gl", "me",
                                   "tv",  "de", "fr", "jp", "ru", "uk"};
  const std::string_view text = folded;
  for (std::size_t dot = 0; (dot = text.find('.', dot)) != std::string::npos;) {
    std::size_t start = dot;
    while (start > 0 && is_host_character(static_cast<unsigned char>(text[start - 1]))) --start;
    const std::size_t end = dot + run_of(text.substr(dot), is_host_character);
    const std::string_view host = text.substr(start, text.find_last_not_of('.', end - 1) + 1 - start);
    const std::string_view ending = host.substr(host.rfind('.') + 1);
    const bool has_path = text.substr(end).starts_with('/');
    const bool is_link = start < dot && ending.size() < host.size() &&
                         (host.starts_with("www.") || std::ranges::count(endings, ending) > 0 ||
                          (has_path && std::ranges::count(before_path, ending) > 0));
    dot = is_link && has_path ? end + run_of(text.substr(end), is_link_character) : end;
    if (is_link) std::fill(&folded[start], &folded[dot], ' ');
  }
}

void blank_weibo_markup(std::string& folded, std::span<const WeiboLabel> labels, bool reads_icons,
                        std::string& titles) {
  const std::string_view trimmed = trim(folded);
  const auto end = static_cast<std::size_t>(trimmed.data() + trimmed.size() - folded.data());
  for (std::size_t at = 0; at < end;) {
    const std::string_view rest = std::string_view(folded).substr(at, end - at);
    const std::string_view before(folded.data(), at);
    const bool inside_word =
        at > 0 && is_ascii_alphanumeric(folded[at - 1]) && is_ascii_alphanumeric(rest[0]);
    std::size_t size = 0;
    if (static_cast<std::uint8_t>(rest[0]) >= 0x80) {  // All other markup starts in ASCII.
      size = label_size(before, rest, labels, reads_icons);
    } else if (!inside_word || rest.starts_with("http")) {
      const std::size_t credit = credit_size(rest);
      size = std::max({link_size(rest), mention_size(rest), emoticon_size(rest), credit,
                       label_size(before, rest, labels, reads_icons)});
      const std::size_t title = size == 0 && reads_icons ? title_size(before, rest) : 0;
      if (size == 0 && reads_icons) size = std::max(title, location_size(before, rest));
      // The endings of credits all have one length.
      if (credit + title > 0)
        titles.append(rest.substr(0, credit > 0 ? credit - weibo_video_credits[0].size() : title)) += ' ';
    }
    std::fill_n(&folded[at], size, ' ');
    at += size > 0 ? size : first_character(rest).size;
  }
}

}  // namespace adlda
