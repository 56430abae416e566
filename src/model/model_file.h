#pragma once

#include <filesystem>

#include "base/communicator.h"
#include "io/framed_file.h"
#include "io/own_files.h"
#include "model/topic_model.h"

namespace adlda {

/// Writes a model whose rows arrive one by one, so that a trainer needs no second copy of its counts.
class ModelWriter {
 public:
  /// `head` gives everything but the counts.
  ModelWriter(const std::filesystem::path& path, const TopicModel& head);
  void add_word(std::span<const TopicCount> row);
  AtomicFile& finish();

 private:
  FramedWriter file_;
  Bytes frame_;
};

bool is_model_file(const std::filesystem::path& path);
void save_model(const TopicModel& model, const std::filesystem::path& path);

/// Collective: rank 0 reads the file, and every rank gets the model. `path` may be a run's folder.
TopicModel load_model(const std::filesystem::path& path, Communicator& ranks);
TopicModel load_model(const std::filesystem::path& path);

}  // namespace adlda
