#include "options/table.h"
#include "records/formats/formats.h"

namespace adlda {
namespace {

/// What MALLET's import-file takes: `name label text`.
class MalletReader final : public TextFormat {
 public:
  using TextFormat::TextFormat;

  bool next(Record& record) override {
    if (!lines_.next_fields(fields_)) return false;
    std::size_t label = 1;
    const auto skip_commas = [&](std::size_t& field) {
      while (field < fields_.size() && fields_[field].find_first_not_of(',') == std::string_view::npos)
        ++field;
    };
    skip_commas(label);
    if (label == fields_.size()) {
      lines_.fail("the line has a name but no label",
                  fmt::format("write `name label text`, or pass {}", opt::format.set_to("tokens")));
    }
    record.id = name_from(fields_[0]);
    std::size_t text = label + 1;
    skip_commas(text);
    if (text < fields_.size())
      record.text.assign(fields_[text].data(), fields_.back().data() + fields_.back().size());
    return true;
  }
};

}  // namespace

std::unique_ptr<RecordReader> open_mallet(LineReader lines, const Input& /*input*/, Messages& /*messages*/) {
  return std::make_unique<MalletReader>(std::move(lines));
}

}  // namespace adlda
