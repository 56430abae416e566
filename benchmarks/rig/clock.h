#pragma once

// The clock of adlda_timed, the program as critical_path.py runs it.
namespace adlda::rig {

double processor_seconds();

/// The processor time that this rank would have saved so far, if each of its threads had a core.
inline double overlapped_seconds = 0;
/// The time that the rounds of its threads would then have taken.
inline double round_seconds = 0;

}  // namespace adlda::rig
