#pragma once

#include <span>
#include <string>
#include <string_view>

#include "text/weibo_labels.h"

namespace adlda {

// The steps that raw text goes through before it is broken into words.

/// `text` without HTML tags and with entities decoded. A `<` that opens no HTML tag, as in "a<b" or
/// "<Friends>", stays.
std::string without_html(std::string_view text);

/// Overwrites with spaces what is no part of a post's wording: links, e-mail addresses, @mentions (so also
/// the heads of "//@user:" repost chains), [emoticon] codes, and the site's own labels and video credits.
/// The words of #hashtags# and of quoted reposts stay. `folded` must come from `fold`.
void blank_weibo_markup(std::string& folded, std::span<const WeiboLabel> labels);

/// Replaces traditional Chinese characters by simplified ones, one for one.
void simplify(std::string& text);

}  // namespace adlda
