#pragma once

#include <span>
#include <string>
#include <string_view>

#include "text/weibo_labels.h"

namespace adlda {

// The steps that raw text goes through before it is broken into words.

/// `text` without HTML tags and with entities decoded. A `<` that opens no HTML tag, as in "a<b" or
/// "<Friends>", stays.
/// With `balances_tags`, libxml2 decides which tags count, and its versions differ on that.
std::string without_html(std::string_view text, bool balances_tags);

/// Overwrites with spaces what is no part of a post's wording: links, e-mail addresses, @mentions (so also
/// the heads of "//@user:" repost chains), [emoticon] codes, and the site's own labels and video credits.
/// The words of #hashtags# and of quoted reposts stay. `folded` must come from `fold`.
/// With `reads_icons`, so also link titles and location tags, which the site's icon font leaves a letter
/// before.
void blank_weibo_markup(std::string& folded, std::span<const WeiboLabel> labels, bool reads_icons,
                        std::string& titles);

/// Overwrites http and https links with spaces. It comes first, since their parameters can look like other
/// markup.
void blank_links(std::string& text);

/// The same for folded links that have no scheme, such as www.example.org and t.co/abc.
void blank_bare_links(std::string& folded);

void blank_private_by_third_rules(std::string& text);

/// Whether neighbouring characters were swapped throughout, as spammers do to get past filters for copies.
bool is_scrambled(std::span<const std::string_view> pieces);

/// Replaces traditional Chinese characters by simplified ones, one for one.
void simplify(std::string& text);
char32_t simplified(char32_t ideograph);
/// A few characters are used in both scripts. This simplifies them where that makes likelier words: 最後 but
/// not 著名.
void simplify_by_context(std::string& text);

}  // namespace adlda
