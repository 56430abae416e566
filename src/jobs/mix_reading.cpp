#include "jobs/mix_reading.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <cmath>
#include <utility>

#include "base/white_space.h"
#include "io/line_reader.h"

namespace adlda {
namespace {

/// An id as a string. Other programs may have written it as a whole number.
std::string json_id(simdjson::dom::element id) {
  if (id.is_int64()) return std::to_string(id.get_int64().value());
  if (id.is_uint64()) return std::to_string(id.get_uint64().value());
  return std::string(id.get_string().value());
}

}  // namespace

Mixes read_mixes(const std::string& path, FileGuard& guard) {
  LineReader lines(path, guard);
  simdjson::dom::parser parser;
  Mixes mixes;
  std::vector<MixEntry> entries;
  std::vector<std::uint64_t> last_line(max_topics);
  while (const auto line = lines.next()) {
    if (trim(*line).empty()) continue;
    try {
      const simdjson::dom::element mix = parser.parse(line->data(), line->size());
      entries.clear();
      for (const simdjson::dom::element pair : mix["topics"].get_array()) {
        const std::uint64_t topic = pair.at(0);
        const double share = pair.at(1);
        if (topic >= max_topics || share < 0 || share > 1 ||
            std::exchange(last_line[topic], lines.place().line) == lines.place().line) {
          lines.fail(fmt::format("topic {} with the share {} is out of range, or listed twice", topic, share),
                     "give an output of `adlda infer`");
        }
        if (share > 0) entries.push_back({topic_at(topic), std::sqrt(share)});
      }
      if (std::string_view name;
          mix["model"].get(name) == simdjson::SUCCESS && !mixes.lineages.contains(name))
        mixes.lineages.emplace(name);
      if (simdjson::dom::array added; mix["added_by"].get(added) == simdjson::SUCCESS) {
        for (const simdjson::dom::element pair : added)
          mixes.origins.emplace(pair.at(0).get_uint64().value(), pair.at(1).get_string().value());
      }
      mixes.add(json_id(mix["id"]), entries);
    } catch (const simdjson::simdjson_error& error) {
      lines.fail(
          fmt::format(R"(the line is not {{"id": ..., "topics": [[topic, share], ...]}} ({}))", error.what()),
          "give the JSON Lines of `adlda infer`, not its .csv or .npy");
    }
  }
  return mixes;
}

}  // namespace adlda
