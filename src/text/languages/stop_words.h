#pragma once

#include <string_view>

#include "text/vocabulary.h"

// The function words that the `words` and `weibo` tokenizers drop, separated by white space.
namespace adlda {

std::string_view english_stop_words();
std::string_view chinese_stop_words();
/// For text that is broken by the packaged word list: its own short phrases, and words that say nothing of a
/// subject.
std::string_view chinese_filler_words();

/// The English and the Chinese function words.
const Vocabulary& function_words();

}  // namespace adlda
