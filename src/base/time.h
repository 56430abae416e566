#pragma once

#include <chrono>

namespace adlda {

/// A moment, whatever the zone. Posts and clicks are ordered, aged and expired by these.
using Instant = std::chrono::sys_seconds;
/// The time on a wall clock, which decides only the period that a post falls in.
using LocalTime = std::chrono::local_seconds;

/// Whether times are read as an Instant or as a LocalTime.
enum class Clock { universal, local };

}  // namespace adlda
