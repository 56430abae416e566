#include "corpus/record_view.h"

#include <fmt/format.h>

namespace adlda {

std::string RecordView::text_or_words(std::size_t max_bytes) const {
  std::string shown(text);
  for_each_count([&](std::string_view word, double) {
    if (text.empty() && shown.size() <= max_bytes) shown.append(word) += ' ';
  });
  return shown;
}

InputError error_in_document(std::string_view name, const InputError& error) {
  return InputError(fmt::format("document {}: {}", excerpt(name), error.what()));
}

}  // namespace adlda
