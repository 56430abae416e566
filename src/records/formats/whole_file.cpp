#include <utility>

#include "base/unicode.h"
#include "io/limits.h"
#include "records/formats/formats.h"

namespace adlda {
namespace {

/// A file that is one document.
class WholeFileReader final : public TextFormat {
 public:
  WholeFileReader(const ListedFile& file, const Input& input)
      : TextFormat(LineReader(file.path, *input.guard, input[opt::encoding])), name_(file.name) {}

  bool next(Record& record) override {
    if (std::exchange(is_read_, true)) return false;
    if (!is_utf8(name_)) lines_.fail("the file's name, which is its id, is not valid UTF-8", "rename it");
    record.id = name_;
    while (const auto line = lines_.next()) {
      if (record.text.size() + line->size() > max_record_bytes)
        lines_.fail(fmt::format("the document is longer than the limit of {} MiB", max_record_bytes >> 20),
                    "split the file");
      (record.text += *line) += '\n';
    }
    return true;
  }

 private:
  std::string name_;
  bool is_read_ = false;
};

}  // namespace

std::unique_ptr<RecordReader> open_whole_file(const ListedFile& file, const Input& input) {
  return std::make_unique<WholeFileReader>(file, input);
}

}  // namespace adlda
