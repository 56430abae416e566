#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace adlda {

/// What `adlda edit` can do. Merges come first, and a merged topic's number then means the one it went into.
struct Edits {
  std::vector<std::pair<std::size_t, std::string>> names{};  ///< An empty name removes the name.
  std::vector<std::vector<std::size_t>> merges{};            ///< Each group merges into its first topic.
  std::vector<std::size_t> hidden{};
  std::vector<std::size_t> shown{};              ///< Hidden topics to show again.
  std::vector<std::string> hidden_categories{};  ///< Their posts are left out of recommendations and trends.
  std::vector<std::string> shown_categories{};
};

}  // namespace adlda
