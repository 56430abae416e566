#pragma once

#include "base/communicator.h"
#include "corpus/read_options.h"

namespace adlda {

/// For one rank. `read` may name no file; the page then has neither documents nor scores by topic.
void write_report(const std::string& model_path, const ReadOptions& read, const std::string& out,
                  Workers workers, Messages& messages);

}  // namespace adlda
