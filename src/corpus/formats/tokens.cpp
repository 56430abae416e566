#include "corpus/formats/formats.h"

namespace adlda {
namespace {

/// One document a line.
class TokensReader final : public TextFormat {
 public:
  using TextFormat::TextFormat;

  bool next(Record& record) override {
    const auto line = lines_.next();
    if (line) record.text = *line;
    return line.has_value();
  }
};

}  // namespace

std::unique_ptr<RecordReader> open_tokens(LineReader lines, const ReadOptions& /*options*/,
                                          Messages& /*messages*/) {
  return std::make_unique<TokensReader>(std::move(lines));
}

}  // namespace adlda
