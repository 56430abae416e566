#pragma once

#include <functional>
#include <string>

#include "base/errors.h"
#include "base/thread_pool.h"

namespace adlda {

struct RecommendOptions {
  std::string queries_file;
  std::string candidates_file;
  std::string exclusions_file;
  std::size_t top = 10;
};

void warn_of_idle_exclusions(const RecommendOptions& options, Messages& messages);

/// Hands `write` a JSON line for each query, in order, some at a time.
void recommend(const RecommendOptions& options, ThreadPool& threads,
               const std::function<void(std::string_view)>& write, Messages& messages);

}  // namespace adlda
