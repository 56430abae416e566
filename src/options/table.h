#pragma once

#include "base/choices.h"
#include "base/ids.h"
#include "base/limits.h"
#include "base/simd.h"
#include "options/option.h"

/// The options and their groups, which table.cpp defines.
namespace adlda::opt {

using Text = std::string;
using Whole = std::uint64_t;
template <class T>
using Maybe = std::optional<T>;
template <class T>
using List = std::vector<T>;
constexpr Range prior_range{0, max_prior, true};

#include "options/names.h"

}  // namespace adlda::opt
