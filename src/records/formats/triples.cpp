#include "records/formats/triples.h"

#include <fmt/format.h>

#include "io/limits.h"
#include "options/table.h"

namespace adlda {

void TriplesReader::set_documents(std::string_view field) {
  num_documents_ = number_from(field, "the header's number of documents", 0, max_id);
}

void TriplesReader::set_words(std::string_view field) {
  num_words_ = number_from(field, "the header's number of words", 0, max_id);
  names_.check_size(num_words_, lines_);
}

void TriplesReader::set_triples(std::string_view field) {
  num_triples_ = number_from(field, "the header's number of entries", 0, 1000 * max_id);
}

void TriplesReader::next_header_line() {
  if (!lines_.next_fields(fields_))
    lines_.fail("the file ends inside its header", fmt::format("check the file and {}", opt::format));
}

void TriplesReader::read_triple() {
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

bool TriplesReader::next(Record& record) {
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

}  // namespace adlda
