#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace adlda {

/// Words that the site, its icon font or a crawler puts into a post, as `fold` leaves them.
struct WeiboLabel {
  enum class Place {
    anywhere,
    before_mention,  // The @ is part of the match, and is left for the mention.
    end_of_post,     // After a space or an ellipsis. Elsewhere it is a word.
    before_name,     // It takes a user's name with it.
  };

  std::string_view text;
  std::uint64_t since_rules;
  Place place = Place::anywhere;
};

/// The first that matches is taken, so a label comes before its own beginning.
inline constexpr std::array weibo_labels{
    WeiboLabel{"o网页链接", 1},
    WeiboLabel{"网页链接", 1},
    WeiboLabel{"收起全文d", 1},
    WeiboLabel{"收起全文", 1},
    WeiboLabel{"展开全文c", 1},
    WeiboLabel{"展开全文", 1},
    WeiboLabel{"转发微博", 1},
    WeiboLabel{"轉發微博", 1},
    WeiboLabel{"分享图片", 1},
    WeiboLabel{"查看图片", 1},
    WeiboLabel{"的微博视频", 1},
    WeiboLabel{"的秒拍视频", 1},
    WeiboLabel{"回复@", 1, WeiboLabel::Place::before_mention},
    WeiboLabel{"展开c", 2},
    WeiboLabel{"收起d", 2},
    WeiboLabel{"超话", 2},
    WeiboLabel{"分享视频", 2},
    WeiboLabel{"查看动图", 2},
    WeiboLabel{"评论配图", 2},
    WeiboLabel{"图片评论", 2},
    WeiboLabel{"显示地图", 2},
    WeiboLabel{"的微博直播", 2},
    WeiboLabel{"的微博投票", 2},
    WeiboLabel{"转发理由:", 2},
    WeiboLabel{"转发内容:", 2},
    WeiboLabel{"原始用户:", 2, WeiboLabel::Place::before_name},
    WeiboLabel{"全文", 2, WeiboLabel::Place::end_of_post},
    WeiboLabel{"展开", 2, WeiboLabel::Place::end_of_post},
};

/// What follows the user's name in a video's credit, "L<user>的微博视频".
inline constexpr std::array<std::string_view, 3> weibo_video_credits{"的微博视频", "的秒拍视频",
                                                                     "的酷燃视频"};

}  // namespace adlda
