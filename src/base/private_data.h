#pragma once

#include <string>
#include <string_view>

// Phone and id-card numbers, e-mail addresses, the handles of messengers and @names. They are sought in
// folded text, so case, width, script and the kind of a space, dash or bracket make no difference.
namespace adlda {

/// For text that is quoted or named. Each private part becomes three stars, and the rest stays as it is.
std::string without_private(std::string_view text);

/// The same for an id or another value, whose long numbers stay unless they have the form of a mobile or
/// id-card number.
std::string value_without_private(std::string_view value);

/// For text that is to become words. Overwrites the private parts with spaces.
void blank_private(std::string& text);

}  // namespace adlda
