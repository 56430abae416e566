#pragma once

#include <nanobind/nanobind.h>

#include "jobs/labelling.h"
#include "jobs/recommendation.h"
#include "train/settings.h"

namespace adlda {

namespace nb = nanobind;

/// A job's options and input from Python. The supplied records can be opened only inside `run_job`.
struct Request : Input {
  OptionGroups groups;  // The options that the job takes.
  TrainingExtras training{};
  GivenLabels labels{};
  RecommendingExtras recommending{};
};

/// Raises a TypeError that names the argument and says what is `wanted`.
template <class T>
T cast_or_refuse(nb::handle value, std::string_view name, std::string_view wanted) {
  if (T result{}; nb::try_cast(value, result)) return result;
  throw nb::type_error(
      fmt::format("{} must be {}, not {}", name, wanted, shortened(nb::repr(value).c_str(), 60)).c_str());
}

/// A message of the library as a Python string, with options named as arguments. It may quote a file that is
/// not UTF-8.
nb::str to_message(std::string_view text);

/// Defines `Request`, and `parameters`, which lists the options of a job, or those that `adlda.LDA` takes.
void define_request(nb::module_& module);

/// Defines the jobs' result types, as classes with read-only fields.
void define_results(nb::module_& module);

}  // namespace adlda
