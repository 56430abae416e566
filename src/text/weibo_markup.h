#pragma once

#include <span>
#include <string>

#include "text/weibo_labels.h"

namespace adlda {

/// Overwrites with spaces what is no part of a post's wording: links, e-mail addresses, @mentions (so also
/// the heads of "//@user:" repost chains), [emoticon] codes, and the site's own labels and video credits.
/// The words of #hashtags# and of quoted reposts stay. `folded` must come from `fold`.
void blank_weibo_markup(std::string& folded, std::span<const WeiboLabel> labels);

}  // namespace adlda
