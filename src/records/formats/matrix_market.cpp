#include "base/strings.h"
#include "records/formats/triples.h"

namespace adlda {
namespace {

/// Matrix Market's coordinate form, with documents as rows.
class MatrixMarketReader final : public TriplesReader {
 public:
  MatrixMarketReader(LineReader lines, const Input& input) : TriplesReader(std::move(lines), input) {
    next_header_line();
    const auto is = [&](std::size_t field, std::string_view word) {
      return ascii_lower(fields_[field]) == word;
    };
    if (fields_.size() != 5 || !is(0, "%%matrixmarket") || !is(2, "coordinate") || is(3, "complex") ||
        !is(4, "general")) {
      lines_.fail("the first line does not announce a general, real matrix in coordinate form",
                  "start the file with `%%MatrixMarket matrix coordinate real general`");
    }
    has_counts_ = !is(3, "pattern");
    while (fields_[0].starts_with('%')) next_header_line();
    if (fields_.size() != 3) lines_.fail("the size line is missing", "write `documents words entries`");
    set_documents(fields_[0]);
    set_words(fields_[1]);
    set_triples(fields_[2]);
  }
};

}  // namespace

std::unique_ptr<RecordReader> open_matrix_market(LineReader lines, const Input& input,
                                                 Messages& /*messages*/) {
  return std::make_unique<MatrixMarketReader>(std::move(lines), input);
}

}  // namespace adlda
