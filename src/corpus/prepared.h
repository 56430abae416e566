#pragma once

#include "corpus/terms.h"
#include "corpus/text_settings.h"
#include "io/framed_file.h"
#include "io/own_files.h"
#include "records/record.h"

// A prepared corpus holds tokenized records, and the settings for filtering, grouping and weighting them.
// Those steps run on loading, as they do for text, so it gives the same model as its source.
namespace adlda {

class PreparedWriter {
 public:
  PreparedWriter(const std::filesystem::path& path, const TextSettings& settings,
                 std::string_view group_column, FileGuard& guard);

  /// `counted` is as in Record.
  void add(std::string_view id, std::string_view group, std::string_view counted);
  void commit();

 private:
  AtomicFile draft_;
  FramedWriter file_;
  Vocabulary words_;
  std::vector<Term> terms_;
  Bytes frame_;
};

class PreparedReader final : public RecordReader {
 public:
  PreparedReader(const std::filesystem::path& path, FileGuard& guard);

  const TextSettings& settings() const { return settings_; }
  const std::string& group_column() const { return group_column_; }
  bool next(Record& record) override;

 private:
  FramedReader file_;
  TextSettings settings_;
  std::string group_column_;
  std::vector<std::string> words_;
  std::vector<Term> terms_;
  Bytes frame_;
  ByteReader rest_{std::string_view()};
};

}  // namespace adlda
