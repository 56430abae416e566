#include <fmt/format.h>

#include "io/limits.h"
#include "records/formats/formats.h"
#include "records/formats/word_names.h"

namespace adlda {
namespace {

/// Blei's LDA-C: `N id:count id:count ...`, with N pairs and ids from 0.
class LdacReader final : public TextFormat {
 public:
  LdacReader(LineReader lines, const Input& input) : TextFormat(std::move(lines)), names_(input, 0) {}

  bool next(Record& record) override {
    if (!lines_.next_fields(fields_)) return false;
    const std::uint64_t announced = number_from(fields_[0], "the number of pairs", 0, max_id);
    if (announced != fields_.size() - 1) {
      lines_.fail(fmt::format("the line announces {} pairs and has {}", announced, fields_.size() - 1),
                  "start each line with its number of id:count pairs, not of tokens");
    }
    for (const std::string_view pair : std::span(fields_).subspan(1)) {
      const std::size_t colon = pair.find(':');
      if (colon == std::string_view::npos)
        lines_.fail(fmt::format("{} has no count", excerpt(pair)), "write id:count");
      const std::uint64_t id = number_from(pair.substr(0, colon), "the word id", 0, max_id);
      record.add(names_.word(id, lines_), count_from(pair.substr(colon + 1)));
    }
    return true;
  }

 private:
  WordNames names_;
};

}  // namespace

std::unique_ptr<RecordReader> open_ldac(LineReader lines, const Input& input, Messages& /*messages*/) {
  return std::make_unique<LdacReader>(std::move(lines), input);
}

}  // namespace adlda
