#include "cli/topic_table.h"

#include <fmt/ranges.h>

namespace adlda {

std::string topic_table(const WordLists& topics, std::span<const Coherence> scores,
                        std::span<const std::size_t> shown, const Curation& curation) {
  std::string table = "topic     PMI    NPMI  words\n";
  for (const std::size_t topic : shown) {
    table += fmt::format("{:5} {:7.3f} {:7.3f}  {}\n", topic, scores[topic].pmi, scores[topic].npmi,
                         labelled(curation.of(topic), topics[topic]));
  }
  return table;
}

std::string change_table(const std::vector<TopicChange>& changes, std::size_t limit) {
  std::string lines;
  std::string totals;
  for (const TopicStatus status :
       {TopicStatus::added, TopicStatus::changed, TopicStatus::faded, TopicStatus::same}) {
    std::size_t count = 0;
    for (const TopicChange& change : changes) {
      if (change.status != status) continue;
      if (++count > limit && status == TopicStatus::faded) continue;
      if (status == TopicStatus::same) continue;
      lines +=
          fmt::format("{:5} {:7} {:6.2f}% {:6.2f}%  {}\n", change.topic, name_of(status),
                      100 * change.share_before, 100 * change.share_after, printable(change.words_after));
      if (status == TopicStatus::changed)
        lines += fmt::format("{:>29}  {}\n", "was", printable(change.words_before));
    }
    totals += fmt::format("{} {}{}", count, name_of(status), status == TopicStatus::same ? "\n" : ", ");
  }
  return (lines.empty() ? "" : "topic status   before   after  words\n" + lines) + totals;
}

std::string labelled(const CuratedTopic& said, const std::vector<std::string>& words) {
  if (said.merged_into) return fmt::format("(merged into {})", to_index(*said.merged_into));
  return (said.is_hidden ? "(hidden) " : "") + (said.name.empty() ? "" : printable({said.name + ": "})) +
         printable(words);
}

std::string printable(const std::vector<std::string>& words) {
  std::string text = fmt::to_string(fmt::join(words, " "));
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' '; }, '?');
  return text;
}

}  // namespace adlda
