#pragma once

#include <string_view>

// The function words that the `words` and `weibo` tokenizers drop, separated by white space.
namespace adlda {

std::string_view english_stop_words();
std::string_view chinese_stop_words();

}  // namespace adlda
