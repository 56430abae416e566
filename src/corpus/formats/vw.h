#pragma once

#include "corpus/formats/formats.h"

namespace adlda {

/// Vowpal Wabbit's examples: `[label] [tag]|[namespace[:weight]] name[:value] ... |...`.
class VwReader : public TextFormat {
 public:
  using TextFormat::TextFormat;
  bool next(Record& record) override;

 protected:
  /// All namespaces pool into one document, and a word is its name alone.
  virtual void add_feature(Record& record, std::string_view space, std::string_view name, double value);
  virtual void on_line_without_bar();

 private:
  void read_tag(std::string_view head, Record& record);
  void read_section(std::string_view section, Record& record);
  std::pair<std::string_view, double> name_and_value(std::string_view field) const;
};

}  // namespace adlda
