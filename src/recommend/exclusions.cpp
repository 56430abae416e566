#include "recommend/exclusions.h"

#include <fmt/format.h>

#include "corpus/formats/table_rows.h"
#include "recommend/json_id.h"
#include "text/white_space.h"

namespace adlda {
namespace {

Cells cells_of_pair(std::string_view line) {
  for (const char separator : {'\t', ';', ',', '|'}) {
    if (Cells cells = cells_of_line(line, separator); cells.size() > 1) return cells;
  }
  std::vector<std::string_view> fields;
  split_fields(line, fields);
  return {fields.begin(), fields.end()};
}

}  // namespace

Exclusions read_exclusions(const std::string& path) {
  LineReader lines(path);
  simdjson::dom::parser parser;
  Exclusions exclusions;
  while (const auto whole = lines.next()) {
    const std::string_view line = trim(*whole);
    if (line.starts_with('{')) {
      try {
        const simdjson::dom::element earlier = parser.parse(line.data(), line.size());
        auto& seen = exclusions[json_id(earlier["id"])];
        for (const simdjson::dom::element match : earlier["matches"].get_array())
          seen.insert(json_id(match["id"]));
      } catch (const simdjson::simdjson_error& error) {
        lines.fail(fmt::format("the line is not one that recommend writes ({})", error.what()),
                   "give its output, or two ids on each line");
      }
      continue;
    }
    const Cells cells = cells_of_pair(line);
    if (cells.size() == 1 && !exclusions.empty())
      lines.fail("the line has one id", "write the query's id, then a candidate's");
    if (cells.size() > 1)
      exclusions[std::string(trim(cells[0]))].emplace(trim(cells[1]));  // A header or title matches nothing.
  }
  return exclusions;
}

Exclusions share_exclusions(const std::string& path, Communicator& ranks) {
  Bytes message;
  on_root(ranks, [&] {
    for (const auto& [query, items] : path.empty() ? Exclusions() : read_exclusions(path)) {
      put_string(message, query);
      put_varint(message, items.size());
      for (const std::string& item : items) put_string(message, item);
    }
  });
  ranks.broadcast(message);
  Exclusions exclusions;
  for (ByteReader in(message); !in.done();) {
    auto& items = exclusions[std::string(in.string())];
    for (std::size_t left = in.varint(); left > 0; --left) items.emplace(in.string());
  }
  return exclusions;
}

}  // namespace adlda
