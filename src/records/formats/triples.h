#pragma once

#include "records/formats/formats.h"
#include "records/formats/word_names.h"

namespace adlda {

/// The body that UCI and Matrix Market share: `document word count` lines in the order of their documents,
/// with ids from 1. A document without lines is empty.
class TriplesReader : public TextFormat {
 public:
  bool can_skip_records() const final { return false; }
  bool next(Record& record) override;

 protected:
  TriplesReader(LineReader lines, const Input& input) : TextFormat(std::move(lines)), names_(input, 1) {}

  /// The header's three numbers, which a subclass finds and sets in its constructor.
  void set_documents(std::string_view field);
  void set_words(std::string_view field);
  void set_triples(std::string_view field);
  void next_header_line();

  bool has_counts_ = true;

 private:
  void read_triple();

  WordNames names_;
  std::uint64_t num_documents_ = 0;
  std::uint64_t num_words_ = 0;
  std::uint64_t num_triples_ = 0;
  std::uint64_t triples_read_ = 0;
  std::uint64_t current_ = 0;   // The document given last.
  std::uint64_t upcoming_ = 0;  // The document of the triple in `fields_`; past all at the end.
};

}  // namespace adlda
