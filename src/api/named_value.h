#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/errors.h"
#include "base/names.h"

namespace adlda {

/// The value that a caller has spelt out in `field`.
template <class Enum>
Enum named_value(std::string_view field, const std::string& name) {
  if (const auto value = from_name<Enum>(name)) return *value;
  throw InputError(fmt::format("the {} {} is not known", field, excerpt(name)),
                   fmt::format("use one of {}", fmt::join(names_of(Enum{}), ", ")));
}

}  // namespace adlda
