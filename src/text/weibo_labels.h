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
    before_name,     // The user name that follows is removed too.
  };

  std::string_view text;
  Place place = Place::anywhere;
};

/// The first match wins, so a label must precede any label that is its prefix.
inline constexpr std::array weibo_labels{
    WeiboLabel{"o网页链接"},
    WeiboLabel{"网页链接"},
    WeiboLabel{"收起全文d"},
    WeiboLabel{"收起全文"},
    WeiboLabel{"展开全文c"},
    WeiboLabel{"展开全文"},
    WeiboLabel{"转发微博"},
    WeiboLabel{"轉發微博"},
    WeiboLabel{"分享图片"},
    WeiboLabel{"查看图片"},
    WeiboLabel{"的微博视频"},
    WeiboLabel{"的秒拍视频"},
    WeiboLabel{"回复@", WeiboLabel::Place::before_mention},
    WeiboLabel{"展开c"},
    WeiboLabel{"收起d"},
    WeiboLabel{"超话"},
    WeiboLabel{"分享视频"},
    WeiboLabel{"查看动图"},
    WeiboLabel{"评论配图"},
    WeiboLabel{"图片评论"},
    WeiboLabel{"显示地图"},
    WeiboLabel{"的微博直播"},
    WeiboLabel{"的微博投票"},
    WeiboLabel{"转发理由:"},
    WeiboLabel{"转发内容:"},
    WeiboLabel{"原始用户:", WeiboLabel::Place::before_name},
    WeiboLabel{"全文", WeiboLabel::Place::end_of_post},
    WeiboLabel{"展开", WeiboLabel::Place::end_of_post},
    WeiboLabel{"回复 @", WeiboLabel::Place::before_mention},
};
/// Tokenizer rules 1 use only the labels up to and including 回复@.
constexpr std::size_t num_first_labels = 13;
/// Rules 2 and 3 use those up to and including 展开.
constexpr std::size_t num_second_labels = 28;

/// What follows the user's name in a video's credit, "L<user>的微博视频".
inline constexpr std::array<std::string_view, 3> weibo_video_credits{"的微博视频", "的秒拍视频",
                                                                     "的酷燃视频"};

}  // namespace adlda
