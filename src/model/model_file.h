#pragma once

#include <filesystem>

#include "io/framed_file.h"
#include "io/own_files.h"
#include "model/topic_model.h"

namespace adlda {

constexpr std::string_view lineage_section = "lineage";
constexpr std::string_view curation_section = "curation";
constexpr std::string_view history_section = "history";
constexpr std::string_view tagger_section = "tagger";
constexpr std::string_view first_tagger_section = "categories";  // It is only read.
constexpr std::string_view hidden_categories_section = "hidden-categories";
inline constexpr std::array model_sections =
    text_sections_and(lineage_section, curation_section, history_section, mixture_prior_section,
                      tagger_section, first_tagger_section, hidden_categories_section);
inline constexpr FileKind model_kind{model_magic, "model", 2, model_sections};

/// Writes a model whose rows arrive one by one, so that a trainer needs no second copy of its counts.
class ModelWriter {
 public:
  /// `head` gives everything but the counts. Another `kind` of file may start with a model.
  ModelWriter(WriteBytes write, const TopicModel& head, const FileKind& kind = model_kind,
              Sections own_sections = {});
  void add_word(std::span<const TopicCount> row);
  /// Returns the file, for whatever follows the model.
  FramedWriter& end_model();
  void finish() { end_model().finish(); }

 private:
  FramedWriter file_;
  Bytes frame_;
};

void write_model(const TopicModel& model, WriteBytes write);
void save_model(const TopicModel& model, const std::filesystem::path& path, FileGuard& guard);

/// The model that `file` starts with. A model's own file must end after it.
TopicModel read_model(FramedReader& file, bool is_whole_file = true);
/// `path` is a model's file, or the folder of a run.
ByteSource open_model(const std::filesystem::path& path, FileGuard& guard);
TopicModel load_model(const std::filesystem::path& path, FileGuard& guard);
bool is_model_file(const std::filesystem::path& path);

}  // namespace adlda
