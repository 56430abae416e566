#include "cli/topic_table.h"

#include <fmt/ranges.h>

#include "base/private_data.h"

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

std::string change_table(const std::vector<TopicChange>& changes, bool only_new) {
  const auto number = [](std::optional<std::size_t> topic) { return topic ? std::to_string(*topic) : "-"; };
  std::string lines;
  std::vector<std::string> totals;
  using enum TopicStatus;
  for (const TopicStatus status : {added, changed, faded, gone, same}) {
    for (const TopicChange& change : changes) {
      const bool is_news = only_new ? status == added : status != same || change.topic != change.old_topic;
      if (change.status != status || !is_news) continue;
      lines += fmt::format("{:>5} {:>5} {:7} {:6.2f}% {:6.2f}%  {}\n", number(change.topic),
                           number(change.old_topic), name_of(status), 100 * change.share_before,
                           100 * change.share_after,
                           printable(status == gone ? change.words_before : change.words_after));
      if (status == changed) lines += fmt::format("{:>35}  {}\n", "was", printable(change.words_before));
    }
    const auto count = std::ranges::count(changes, status, &TopicChange::status);
    if (count > 0 || status != gone) totals.push_back(fmt::format("{} {}", count, name_of(status)));
  }
  return fmt::format("{}{}{}\n", lines.empty() ? "" : "topic   old status   before   after  words\n", lines,
                     fmt::join(totals, ", "));
}

std::string labelled(const CuratedTopic& topic, const std::vector<std::string>& words) {
  if (topic.merged_into) return fmt::format("(merged into {})", to_index(*topic.merged_into));
  return (topic.is_hidden ? "(hidden) " : "") + (topic.name.empty() ? "" : printable({topic.name + ": "})) +
         printable(words);
}

std::string printable(std::vector<std::string> words) {
  std::ranges::transform(words, words.begin(), value_without_private);
  std::string text = fmt::to_string(fmt::join(words, " "));
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' '; }, '?');
  return text;
}

}  // namespace adlda
