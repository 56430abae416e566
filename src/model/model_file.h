#pragma once

#include <filesystem>

#include "base/communicator.h"
#include "io/framed_file.h"
#include "io/own_files.h"
#include "model/topic_model.h"

namespace adlda {

constexpr std::string_view lineage_section = "lineage";
constexpr std::string_view curation_section = "curation";
constexpr std::string_view history_section = "history";
constexpr std::string_view tagger_section = "categories";
constexpr std::string_view hidden_categories_section = "hidden-categories";
inline constexpr std::array model_sections =
    text_sections_and(lineage_section, curation_section, history_section, mixture_prior_section,
                      tagger_section, hidden_categories_section);
inline constexpr FileKind model_kind{model_magic, "model", 2, model_sections};

/// Writes a model whose rows arrive one by one, so that a trainer needs no second copy of its counts.
class ModelWriter {
 public:
  /// `head` gives everything but the counts. Another `kind` of file may start with a model.
  ModelWriter(const std::filesystem::path& path, const TopicModel& head, const FileKind& kind = model_kind,
              Sections own_sections = {});
  void add_word(std::span<const TopicCount> row);
  /// Returns the file, for whatever follows the model.
  FramedWriter& end_model();
  AtomicFile& finish() { return end_model().finish(); }

 private:
  FramedWriter file_;
  Bytes frame_;
};

/// The frames of a file that starts with a model. Rank 0 reads them for all, so every call is collective.
class SharedFrames {
 public:
  SharedFrames(const std::filesystem::path& path, const FileKind& kind, Communicator& communicator);
  /// Empty at the end.
  Bytes next();

  Communicator& ranks;
  Sections sections;
  InputError damaged;

 private:
  std::optional<FramedReader> file_;
};
TopicModel read_model(SharedFrames& frames);

bool is_model_file(const std::filesystem::path& path);
void save_model(const TopicModel& model, const std::filesystem::path& path);

/// Collective: rank 0 reads the file, and every rank gets the model. `path` may be a run's folder.
TopicModel load_model(const std::filesystem::path& path, Communicator& ranks);
TopicModel load_model(const std::filesystem::path& path);

}  // namespace adlda
