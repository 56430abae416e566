#pragma once

#include <string_view>

// What is no word, among tokens that another program has separated by spaces.
namespace adlda {

/// Whether the token is punctuation, a link, or a sentence in a script without spaces.
bool is_non_word(std::string_view token);

/// Whether any token of `text` is such a sentence. It is quick where all tokens are short.
bool has_sentence(std::string_view text);

}  // namespace adlda
