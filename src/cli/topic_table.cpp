#include "cli/topic_table.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace adlda {

std::string topic_table(const WordLists& topics, std::span<const Coherence> scores,
                        std::span<const std::size_t> shown) {
  std::string table = "topic     PMI    NPMI  words\n";
  for (const std::size_t topic : shown) {
    table += fmt::format("{:5} {:7.3f} {:7.3f}  {}\n", topic, scores[topic].pmi, scores[topic].npmi,
                         printable(topics[topic]));
  }
  return table;
}

std::string printable(const std::vector<std::string>& words) {
  std::string text = fmt::to_string(fmt::join(words, " "));
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' '; }, '?');
  return text;
}

}  // namespace adlda
