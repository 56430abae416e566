#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "text/vocabulary.h"

namespace adlda {

struct FunctionWordList {
  std::string_view language;
  std::string_view words;  // Separated by spaces.
};

/// Those of the common languages other than English and Chinese.
std::span<const FunctionWordList> other_function_words();

struct FoundLanguages {
  std::vector<std::string_view> names;
  /// Their function words, without those that the other texts use more, as English does "war" and "die".
  Vocabulary function_words;
};

/// The languages whose function words fill at least `least_share` of `texts`, each of which is a list of
/// words.
FoundLanguages find_languages(const std::vector<std::vector<std::string>>& texts, double least_share);

}  // namespace adlda
