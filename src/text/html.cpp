#include "text/html.h"

#include <gumbo.h>

#include <algorithm>
#include <array>
#include <memory>

#include "base/strings.h"
#include "text/unicode.h"

namespace adlda {
namespace {

/// The parser's time and stack grow with the depth of nesting, so it gets no more tags than this at once.
constexpr std::size_t max_tags_at_once = 256;

bool holds_code(GumboTag tag) { return tag == GUMBO_TAG_SCRIPT || tag == GUMBO_TAG_STYLE; }

/// Search pages put these round the part of a word that matched.
bool may_lie_inside_word(GumboTag tag) {
  constexpr std::array tags{GUMBO_TAG_EM,   GUMBO_TAG_B,    GUMBO_TAG_STRONG,
                            GUMBO_TAG_FONT, GUMBO_TAG_MARK, GUMBO_TAG_WBR};
  return std::ranges::count(tags, tag) > 0;
}

/// `text` starts with `<`. A browser would take any `<b` for a tag, and drop the rest of the post.
bool opens_tag(std::string_view text) {
  const std::size_t end = text.find_first_of("<>", 1);
  if (end == std::string_view::npos || text[end] == '<') return false;
  if (text.starts_with("<!--")) return text.substr(0, end).ends_with("--");
  const std::string_view inside = text.substr(1, end - 1).substr(text.starts_with("</") ? 1 : 0);
  const std::string_view name = inside.substr(0, inside.find_first_of(" \t\n/"));
  const std::string_view attributes = inside.substr(name.size());
  if (ascii_lower(name) == "!doctype") return true;
  if (name.empty() || !std::ranges::all_of(name, is_ascii_alphanumeric)) return false;
  if (attributes.find("=\"") != std::string_view::npos) return true;
  return gumbo_tag_enum(std::string(name).c_str()) != GUMBO_TAG_UNKNOWN &&
         (!has_letter(attributes) || attributes.find('=') != std::string_view::npos);
}

void append_wording(const GumboNode& node, std::string& wording) {
  if (node.type == GUMBO_NODE_COMMENT) return;
  if (node.type != GUMBO_NODE_ELEMENT && node.type != GUMBO_NODE_TEMPLATE) {
    wording += node.v.text.text;
    return;
  }
  const GumboElement& element = node.v.element;
  // One that is never closed is a post that speaks of <script>.
  if (holds_code(element.tag) && (node.parse_flags & GUMBO_INSERTION_IMPLICIT_END_TAG) == 0) return;
  const std::string_view gap = may_lie_inside_word(element.tag) ? ""
                               : element.tag == GUMBO_TAG_BR    ? "\n"
                                                                : " ";
  wording += gap;
  for (unsigned i = 0; i < element.children.length; ++i)
    append_wording(*static_cast<const GumboNode*>(element.children.data[i]), wording);
  wording += gap;
}

void parse_html(const std::string& html, std::string& wording) {
  GumboOptions options = kGumboDefaultOptions;
  options.max_errors = 0;
  const auto destroy = [&](GumboOutput* output) { gumbo_destroy_output(&options, output); };
  const std::unique_ptr<GumboOutput, decltype(destroy)> parsed(
      gumbo_parse_with_options(&options, html.data(), html.size()), destroy);
  append_wording(*parsed->root, wording);
}

}  // namespace

std::string without_html(std::string_view text) {
  if (text.find('<') == std::string_view::npos && text.find('&') == std::string_view::npos)
    return std::string(text);
  std::string wording;
  std::string html;
  std::size_t num_tags = 0;
  for (std::size_t at = 0; (at = text.find('<')) != std::string_view::npos; text.remove_prefix(at + 1)) {
    html += text.substr(0, at);
    const bool is_tag = opens_tag(text.substr(at));
    if (is_tag && ++num_tags % max_tags_at_once == 0) {
      parse_html(html, wording);
      html.clear();
    }
    html += is_tag ? "<" : "&lt;";
  }
  parse_html(html += text, wording);
  return wording;
}

}  // namespace adlda
