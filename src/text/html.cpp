#include <libxml/HTMLparser.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <utility>

#include "base/strings.h"
#include "base/unicode.h"
#include "text/cleaning.h"

namespace adlda {
namespace {

/// libxml2 stops at 256 levels of nesting, so it is given at most this many tags at once.
constexpr std::size_t max_tags_at_once = 200;

/// libxml2's own table ends at HTML 4.
constexpr std::string_view element_names =
    " a abbr acronym address applet area article aside audio b base basefont bdi bdo bgsound big blink "
    "blockquote body br button canvas caption center cite code col colgroup data datalist dd del desc "
    "details dfn dir div dl dt em embed fieldset figcaption figure font footer foreignobject form frame "
    "frameset h1 h2 h3 h4 h5 h6 head header hgroup hr html i iframe image img input ins isindex kbd keygen "
    "label legend li link listing main malignmark map mark marquee math menu menuitem meta meter mglyph mi "
    "mn mo ms mtext multicol nav nextid nobr noembed noframes noscript object ol optgroup option output p "
    "param plaintext pre progress q rb rp rt rtc ruby s samp script section select small source spacer span "
    "strike strong style sub summary sup svg table tbody td template textarea tfoot th thead time title tr "
    "track tt u ul var video wbr xmp ";
/// Tags that do not separate words: search pages put the first six around the matching part of a word.
constexpr std::string_view inline_names = " em b strong font mark wbr script style ";
/// The parser inserts the first three itself, and `without_balanced_tags` wraps the text in the last.
constexpr std::string_view implied_names = " html head body post ";

bool is_one_of(std::string_view name, std::string_view names) {
  return names.find(' ' + std::string(name) + ' ') != std::string_view::npos;
}

struct HtmlTag {
  std::size_t size = 0;  // 0 if there is none.
  std::string name{};    // Empty for a comment or a doctype.
  bool is_end = false;
};

/// The size up to the first `>` outside quoted attributes, or else up to the `>` at `first_end`.
std::size_t tag_size(std::string_view text, std::size_t first_end) {
  const std::string_view rest = text.substr(0, text.find('<', first_end));
  for (std::size_t at = 0; (at = rest.find_first_of("=>", at)) != std::string_view::npos; ++at) {
    if (rest[at] == '>') return at + 1;
    if (at + 1 == rest.size() || (rest[at + 1] != '"' && rest[at + 1] != '\'')) continue;
    if ((at = rest.find(rest[at + 1], at + 2)) == std::string_view::npos) break;
  }
  return first_end + 1;
}

/// `text` starts with `<`. A browser would take any `<b` for a tag, and drop the rest of the post.
HtmlTag tag_at(std::string_view text) {
  const std::size_t end = text.find_first_of("<>", 1);
  if (end == std::string_view::npos || text[end] == '<') return {};
  if (text.starts_with("<!--")) return {text.substr(0, end).ends_with("--") ? end + 1 : 0};
  const bool is_end = text.starts_with("</");
  const std::string_view inside = text.substr(1, end - 1).substr(is_end ? 1 : 0);
  const std::string name = ascii_lower(inside.substr(0, inside.find_first_of(" \t\n/")));
  const std::string_view attributes = inside.substr(name.size());
  if (name == "!doctype") return {end + 1};
  if (name.empty() || !is_letter(name[0]) || !std::ranges::all_of(name, is_ascii_alphanumeric)) return {};
  const bool is_tag = attributes.find("=\"") != std::string_view::npos ||
                      (is_one_of(name, element_names) &&
                       (!has_letter(attributes) || attributes.find('=') != std::string_view::npos));
  return is_tag ? HtmlTag{tag_size(text, end), name, is_end} : HtmlTag{};
}

/// Escapes text for the parser, because libxml2's versions differ on references and on control characters.
void append_escaped(std::string_view text, std::string& html) {
  for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
    const Character next = first_character(text);
    size = next.size;
    const bool is_barred = (next.code < ' ' && next.code != '\n' && next.code != '\t') ||
                           (next.code >= 0xFFFD && next.code <= 0xFFFF);
    html += next.code == '<' ? "&lt;" : next.code == '&' ? "&amp;" : is_barred ? " " : text.substr(0, size);
  }
}

void append_gap(void* wording, const xmlChar* element) {
  const std::string_view name = reinterpret_cast<const char*>(element);
  if (!is_one_of(name, inline_names) && !is_one_of(name, implied_names))
    *static_cast<std::string*>(wording) += name == "br" ? '\n' : ' ';
}

void parse_html(const std::string& html, std::string& wording) {
  [[maybe_unused]] static const bool is_ready = (xmlInitParser(), true);
  htmlSAXHandler events{};
  events.startElement = [](void* out, const xmlChar* name, const xmlChar** /*attributes*/) {
    append_gap(out, name);
  };
  events.endElement = append_gap;
  events.characters = events.ignorableWhitespace = [](void* out, const xmlChar* text, int size) {
    static_cast<std::string*>(out)->append(reinterpret_cast<const char*>(text),
                                           static_cast<std::size_t>(size));
  };
  events.cdataBlock = [](void* /*out*/, const xmlChar* /*script*/, int /*size*/) {};
  const std::unique_ptr<htmlParserCtxt, decltype(&htmlFreeParserCtxt)> parser(
      htmlCreatePushParserCtxt(&events, &wording, nullptr, 0, nullptr, XML_CHAR_ENCODING_UTF8),
      htmlFreeParserCtxt);
  if (!parser) throw std::bad_alloc();
  htmlCtxtUseOptions(parser.get(),
                     HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET | XML_PARSE_HUGE);
  htmlParseChunk(parser.get(), html.data(), static_cast<int>(html.size()), 1);
}

/// Attributes are stripped before parsing, because libxml2 takes quadratic time in their number.
std::string without_balanced_tags(std::string_view text) {
  const std::string lower = ascii_lower(text);
  // A <script> that is never closed is taken as text that merely mentions the tag.
  const std::size_t last_script_end = lower.rfind("</script>") + 1;
  const std::size_t last_style_end = lower.rfind("</style>") + 1;
  const std::string start = "<post>";  // Otherwise libxml2 wraps the first words in a <p>.
  std::string wording;
  std::string html = start;
  std::size_t num_tags = 0;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find('<', at)) != std::string_view::npos; ++at) {
    const HtmlTag tag = tag_at(text.substr(at));
    if (tag.size == 0) continue;
    append_escaped(text.substr(done, at - done), html);
    done = at + tag.size;
    if (tag.name.empty() || is_one_of(tag.name, implied_names)) continue;
    if (++num_tags % max_tags_at_once == 0) parse_html(std::exchange(html, start), wording);
    const bool is_unclosed =
        tag.name == "script" ? at >= last_script_end : tag.name == "style" && at >= last_style_end;
    const bool is_stray_break =
        tag.is_end && (tag.name == "p" || tag.name == "br");  // Browsers break the line there.
    html += is_unclosed ? " " : (is_stray_break ? "\n" : "") + ((tag.is_end ? "</" : "<") + tag.name + '>');
  }
  if (done == 0) return std::string(text);
  append_escaped(text.substr(done), html);
  parse_html(html, wording);
  return wording;
}

/// Each tag counts by itself, so one that is never closed takes no words with it.
std::string without_tags(std::string_view text) {
  const std::string lower = ascii_lower(text);
  const std::size_t last_script_end = lower.rfind("</script") + 1;
  const std::size_t last_style_end = lower.rfind("</style") + 1;
  std::string wording;
  std::size_t done = 0;
  for (std::size_t at = 0; (at = text.find('<', at)) != std::string_view::npos; at = std::max(at + 1, done)) {
    const HtmlTag tag = tag_at(text.substr(at));
    if (tag.size == 0) continue;
    wording += text.substr(done, at - done);
    done = at + tag.size;
    const std::size_t last_end = tag.name == "script"  ? last_script_end
                                 : tag.name == "style" ? last_style_end
                                                       : 0;
    if (!tag.is_end && done < last_end) {
      done = lower.find("</" + tag.name, done);
    } else if (!tag.name.empty() && !is_one_of(tag.name, inline_names)) {
      wording += tag.name == "br" ? '\n' : ' ';
    }
  }
  return wording += text.substr(done);
}

char32_t entity_named(std::string_view name) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"  // From libxml2 2.14, whose parser has more names.
  const htmlEntityDesc* const entity =
      htmlEntityLookup(reinterpret_cast<const xmlChar*>(std::string(name).c_str()));
#pragma GCC diagnostic pop
  return entity != nullptr ? entity->value : 0;
}

/// The reference that `text`, after its `&`, starts with. Its size is 0 if there is none.
Character reference_at(std::string_view text) {
  constexpr std::size_t longest_name = 8;
  if (text.starts_with('#')) {
    const bool is_hex = text.starts_with("#x") || text.starts_with("#X");
    const char* const digits = text.data() + (is_hex ? 2 : 1);
    std::uint32_t code = 0;
    const char* const end = std::from_chars(digits, text.data() + text.size(), code, is_hex ? 16 : 10).ptr;
    if (end == digits) return {};
    const auto size = static_cast<std::size_t>(end - text.data());
    const bool is_character = code > 0 && code <= 0x10FFFF && !U_IS_SURROGATE(code);
    constexpr std::uint32_t windows_apostrophe = 0x92;
    return {code == windows_apostrophe ? U'’'
            : is_character             ? code
                                       : U'\uFFFD',
            size + (text.substr(size).starts_with(';') ? 1 : 0)};
  }
  text = text.substr(0, longest_name + 1);
  const auto letters =
      static_cast<std::size_t>(std::ranges::find_if_not(text, is_ascii_alphanumeric) - text.begin());
  for (std::size_t size = letters; size >= 2; --size) {
    const std::string_view name = text.substr(0, size);
    const char32_t code =
        entity_named(is_one_of(name, " AMP COPY GT LT QUOT REG ") ? ascii_lower(name) : std::string(name));
    if (code != 0 && text.substr(size).starts_with(';')) return {code, size + 1};
    if (code != 0 && code <= 0xFF && code != '\'')
      return {code, size};  // The oldest names need no semicolon.
  }
  return {};
}

std::string with_references_resolved(std::string_view text) {
  std::string resolved;
  for (std::size_t at = 0; (at = text.find('&')) != std::string_view::npos;) {
    const Character reference = reference_at(text.substr(at + 1));
    std::array<char, U8_MAX_LENGTH> bytes{};
    std::size_t size = 0;
    U8_APPEND_UNSAFE(bytes, size, reference.size > 0 ? reference.code : U'&');
    resolved.append(text.substr(0, at)).append(bytes.data(), size);
    text.remove_prefix(at + 1 + reference.size);
  }
  return resolved.append(text);
}

}  // namespace

std::string without_html(std::string_view text, bool balances_tags) {
  if (text.find('<') == std::string_view::npos) return with_references_resolved(text);
  return with_references_resolved(balances_tags ? without_balanced_tags(text) : without_tags(text));
}

}  // namespace adlda
