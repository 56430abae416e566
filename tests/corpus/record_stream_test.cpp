#include "corpus/source.h"

#include <fmt/format.h>

#include "support/catch.h"
#include "support/fixtures.h"

namespace adlda {

// Mostly for the thread sanitizer, under which no program runs.
TEST_CASE("parts that are read side by side under a guard come in their order", "[corpus]") {
  constexpr std::size_t rows = 4000;
  const std::array<std::string, 4> kinds{"txt", "csv", "jsonl", "vw"};
  const TemporaryFolder folder;
  for (std::size_t part = 0; part < 12; ++part) {
    const std::string& kind = kinds.at(part % kinds.size());
    std::string text = kind == "csv" ? "text\n" : "";
    for (std::size_t row = part * rows; row < (part + 1) * rows; ++row)
      text += fmt::format(fmt::runtime(kind == "jsonl" ? "{{\"text\": \"word{}\"}}\n"
                                       : kind == "vw"  ? "| word{}\n"
                                                       : "word{}\n"),
                          row);
    folder.write(fmt::format("part-{:02}.{}", part, kind), text);
  }
  Input read;
  read.paths = {folder / ""};
  Messages silence;
  const Source source = open_source(read, {}, 4, silence).source;
  std::size_t in_place = 0;
  for (Record record; source.reader->next(record); record.clear()) {
    const std::string_view word = record.text.empty() ? ByteReader(record.counted).string() : record.text;
    in_place += word == fmt::format("word{}", in_place) ? 1 : 0;
  }
  CHECK(in_place == 12 * rows);
}

}  // namespace adlda
