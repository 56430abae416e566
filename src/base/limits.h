#pragma once

#include <cstddef>
#include <cstdint>

namespace adlda {

constexpr std::uint64_t max_sweeps = 1'000'000'000;
constexpr std::size_t max_threads = 1024;
constexpr std::size_t max_categories = 500;
constexpr std::size_t max_vw_bits = 29;
constexpr double max_prior = 1e6;

}  // namespace adlda
