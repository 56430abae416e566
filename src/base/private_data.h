#pragma once

#include <string>
#include <string_view>

// Phone and id-card numbers, e-mail addresses, the handles of messengers and @names. They are sought in
// folded text, so case, width, script and the kind of a space, dash or bracket make no difference.
namespace adlda {

constexpr std::string_view private_mask = "***";

/// For text that is quoted or named. Each private part becomes the mask, and the rest stays as it is.
std::string without_private(std::string_view text);

/// The same for a value that may be an id, a count or a time, such as 4470000000001 or p12345678. Its digits
/// then stay, unless they have the form of a mobile or id-card number.
std::string value_without_private(std::string_view value);

/// For text that is to become words. Overwrites its private parts with spaces in `wording`, which is a copy
/// of it in which other parts may be blank already.
void blank_private(std::string_view text, std::string& wording);

}  // namespace adlda
