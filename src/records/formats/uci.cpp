#include "records/formats/triples.h"

namespace adlda {
namespace {

/// UCI's Bag of Words: the numbers of documents, words and triples on a line each, then the triples.
class UciReader final : public TriplesReader {
 public:
  UciReader(LineReader lines, const Input& input) : TriplesReader(std::move(lines), input) {
    set_documents(header_number());
    set_words(header_number());
    set_triples(header_number());
  }

 private:
  std::string_view header_number() {
    next_header_line();
    if (fields_.size() != 1) {
      lines_.fail("a header line has more than one field",
                  "start the file with the numbers of documents, words and entries, on a line each");
    }
    return fields_[0];
  }
};

}  // namespace

std::unique_ptr<RecordReader> open_uci(LineReader lines, const Input& input, Messages& /*messages*/) {
  return std::make_unique<UciReader>(std::move(lines), input);
}

}  // namespace adlda
