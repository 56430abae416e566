#include "records/time_zones.h"

#include "options/table.h"
#include "records/time_text.h"

namespace adlda {

absl::TimeZone zone_named(const std::string& name) {
  absl::TimeZone zone;
  if (name.empty()) return zone;
  TimeText offset(name);
  offset.take_zone();
  if (offset.is_done() && offset.fields.tm_gmtoff != TimeText::unset)
    return absl::FixedTimeZone(static_cast<int>(offset.fields.tm_gmtoff));
  // EST and its like stand for different zones in different countries. Abseil would open any path.
  const bool is_name = !(name.size() == 3 && name.ends_with("ST")) && !name.starts_with('/') &&
                       name.find_first_of(".:") == std::string::npos;
  if (is_name && absl::LoadTimeZone(name, &zone)) return zone;
  if (is_name && !absl::LoadTimeZone("Asia/Shanghai", &zone)) {
    throw InputError(
        fmt::format("the zone {} cannot be looked up, since this system has no zone files", excerpt(name)),
        "install tzdata, set TZDIR to its zoneinfo folder, or use an offset such as +08:00");
  }
  throw InputError(fmt::format("{} {} is not known, or is ambiguous", opt::time_zone, excerpt(name)),
                   "use a name such as Asia/Shanghai, or an offset such as +08:00");
}

}  // namespace adlda
