#include "base/strings.h"
#include "io/limits.h"
#include "records/formats/formats.h"
#include "records/formats/word_names.h"

namespace adlda {
namespace {

/// UCI's Bag of Words and Matrix Market's coordinate form, which differ only in their headers. The body is
/// `document word count` lines, sorted by document, with ids from 1. A document without lines is empty.
class TriplesReader final : public TextFormat {
 public:
  TriplesReader(LineReader lines, const Input& input, Format format)
      : TextFormat(std::move(lines)), names_(input, 1) {
    const bool is_uci = format == Format::uci;
    if (!is_uci) read_matrix_market_header();
    const auto size_field = [&](std::size_t index) { return is_uci ? next_uci_number() : fields_[index]; };
    num_documents_ = number_from(size_field(0), "the header's number of documents", 0, max_id);
    num_words_ = number_from(size_field(1), "the header's number of words", 0, max_id);
    names_.check_size(num_words_, lines_);
    num_triples_ = number_from(size_field(2), "the header's number of entries", 0, 1000 * max_id);
  }

  bool can_skip_records() const override { return false; }

  bool next(Record& record) override {
    if (upcoming_ == 0) read_triple();
    if (current_ == num_documents_) return false;
    for (++current_; upcoming_ == current_; read_triple()) {
      const std::uint64_t id = number_from(fields_[1], "the word id", 1, num_words_);
      record.add(names_.word(id, lines_), has_counts_ ? count_from(fields_[2]) : 1);
      if (record.counted.size() > max_record_bytes) {
        lines_.fail(fmt::format("document {} is past the limit of {} MiB", current_, max_record_bytes >> 20),
                    "split it");
      }
    }
    return true;
  }

 private:
  void next_header_line() {
    if (!lines_.next_fields(fields_))
      lines_.fail("the file ends inside its header", fmt::format("check the file and {}", opt::format));
  }

  std::string_view next_uci_number() {
    next_header_line();
    if (fields_.size() != 1) {
      lines_.fail("a header line has more than one field",
                  "start the file with the numbers of documents, words and entries, on a line each");
    }
    return fields_[0];
  }

  /// Leaves the numbers of documents, words and entries in `fields_`.
  void read_matrix_market_header() {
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
  }

  void read_triple() {
    if (!lines_.next_fields(fields_)) {
      if (triples_read_ != num_triples_) {
        lines_.fail(
            fmt::format("the header announces {} entries and the file has {}", num_triples_, triples_read_),
            "check that the file is whole, or correct the header");
      }
      upcoming_ = UINT64_MAX;
      return;
    }
    if (fields_.size() != (has_counts_ ? 3 : 2)) {
      lines_.fail(fmt::format("the line has {} fields", fields_.size()), "write `document word count`");
    }
    const std::uint64_t document = number_from(fields_[0], "the document id", 1, num_documents_);
    if (document < upcoming_) {
      lines_.fail(fmt::format("document {} comes after document {}", document, upcoming_),
                  "sort the lines below the header by their first number");
    }
    upcoming_ = document;
    ++triples_read_;
  }

  WordNames names_;
  bool has_counts_ = true;
  std::uint64_t num_documents_ = 0;
  std::uint64_t num_words_ = 0;
  std::uint64_t num_triples_ = 0;
  std::uint64_t triples_read_ = 0;
  std::uint64_t current_ = 0;   // The document returned last.
  std::uint64_t upcoming_ = 0;  // The document of the triple in `fields_`; UINT64_MAX at the end.
};

}  // namespace

std::unique_ptr<RecordReader> open_triples(Format format, LineReader lines, const Input& input) {
  return std::make_unique<TriplesReader>(std::move(lines), input, format);
}

}  // namespace adlda
