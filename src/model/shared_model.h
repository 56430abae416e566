#pragma once

#include "io/shared_file.h"
#include "model/model_file.h"

namespace adlda {

/// Collective. Rank 0 reads the file, and every rank gets the model. `path` may be a run's folder.
inline TopicModel load_model(const std::filesystem::path& path, FileGuard& guard, Communicator& ranks) {
  TopicModel model;
  read_on_all_ranks([&] { return open_model(path, guard); }, model_kind, ranks,
                    [&](FramedReader& file) { model = read_model(file); });
  return model;
}

}  // namespace adlda
