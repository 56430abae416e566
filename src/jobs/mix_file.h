#pragma once

#include <optional>

#include "adlda/analysis.h"
#include "io/file.h"
#include "model/lineage.h"
#include "model/topic_model.h"
#include "model/trainer.h"

namespace adlda {

/// How topic mixes are written: JSON Lines, or a dense matrix if the file's name ends in .csv or .npy.
class MixLayout {
 public:
  MixLayout(const std::string& path, std::size_t num_topics, double min_share, Lineage lineage,
            bool has_categories);

  MixLayout(const std::string& path, const TopicModel& model, double min_share)
      : MixLayout(path, model.num_topics(), min_share,
                  model.lineage.value_or(Lineage{model.lineage_id(), 0, {}}), model.tagger != nullptr) {}

  /// What an Analysis must have for `format`.
  AnalysisOptions analysis_options() const;
  /// Appends a document's row. Any rank and thread can do this. `error` is why its record could not be read.
  void format(std::string_view id, const Analysis& mix, std::string& row, std::string_view error = {}) const;
  std::string header(std::uint64_t num_rows) const;
  bool header_counts_rows() const { return kind_ == Kind::npy; }
  std::size_t typical_row_bytes() const {
    return kind_ == Kind::json_lines && min_share_ > 0 ? 200 : 16 * num_topics_;
  }

 private:
  enum class Kind { json_lines, csv, npy };

  void format_json(std::string_view id, const Analysis& mix, std::string& row, std::string_view error) const;

  Kind kind_;
  std::size_t num_topics_;
  double min_share_;
  Lineage lineage_;
  std::string lineage_name_;
  bool has_categories_;  // Otherwise a row's category is the name of its largest topic.
};

/// For rank 0, before the long work: refuses an unwritable path, and warns of a misleading extension.
void reserve_mix_file(const std::string& path, FileGuard& guard, Messages& messages);

/// The file that the rows go to, or standard output if `path` is empty. Only rank 0 has one.
class MixFile {
 public:
  MixFile(const std::string& path, const MixLayout& layout, FileGuard& guard);

  void add(std::string_view row);
  /// Makes the rows so far appear on standard output or on a pipe. Call it after the last one too.
  void deliver();
  void commit();

 private:
  const MixLayout& layout_;
  std::optional<AtomicFile> file_;
  Bytes unprinted_;
  std::uint64_t num_rows_ = 0;
};

/// Collective. Writes `make_row`'s row for each document of `corpus`, in order, and commits the file. It is
/// called as by `gather_in_order`.
void write_rows(MixFile* file_on_root, const MixLayout& layout, const Corpus& corpus, Workers workers,
                const std::function<void(std::size_t local_shard, std::size_t index, Bytes& row)>& make_row);

}  // namespace adlda
