#pragma once

#include <absl/time/time.h>

#include <string>

namespace adlda {

/// A zone such as Asia/Shanghai or +08:00, or UTC for an empty name. Throws InputError if it is not known.
absl::TimeZone zone_named(const std::string& name);

}  // namespace adlda
