#pragma once

#include "base/thread_pool.h"
#include "options/option.h"
#include "recommend/lists.h"

namespace adlda {

/// For each mix of the queries' file, the most similar ones of the candidates' file.
void recommend_from_mixes(const Options& options, ThreadPool& threads, const ListsVisitor& visit,
                          Messages& messages);

}  // namespace adlda
