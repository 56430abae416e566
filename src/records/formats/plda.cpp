#include <fmt/format.h>

#include "base/white_space.h"
#include "options/table.h"
#include "records/formats/formats.h"

namespace adlda {
namespace {

/// One document a line: `word count word count ...`.
class PldaReader final : public TextFormat {
 public:
  using TextFormat::TextFormat;

  bool next(Record& record) override {
    do {
      const auto line = lines_.next();
      if (!line) return false;
      split_fields(*line, fields_);
    } while (!fields_.empty() && fields_[0] == "#");  // A comment, where "#tag" is a word.

    for (std::size_t i = 0; i < fields_.size(); i += 2) {
      if (i + 1 == fields_.size()) {
        lines_.fail(fmt::format("the word {} has no count", excerpt(fields_[i])),
                    fmt::format("write `word count` pairs, or pass {} for plain words",
                                opt::format.set_to("tokens")));
      }
      record.add(fields_[i], count_from(fields_[i + 1]));
    }
    return true;
  }
};

}  // namespace

std::unique_ptr<RecordReader> open_plda(LineReader lines, const Input& /*input*/, Messages& /*messages*/) {
  return std::make_unique<PldaReader>(std::move(lines));
}

}  // namespace adlda
