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

std::string category_table(std::span<const Category> categories) {
  const auto is_open = [](const Category& category) { return std::isnan(category.precision); };
  if (categories.empty()) return {};
  const bool has_precision = !std::ranges::all_of(categories, is_open);
  std::string table = fmt::format("\nexamples{}  recall   share  category (by cross-validation)\n",
                                  has_precision ? "  precision" : "");
  for (const Category& category : categories) {
    const std::string precision = !has_precision      ? ""
                                  : is_open(category) ? fmt::format("{:>11}", "?")
                                                      : fmt::format("{:11.2f}", category.precision);
    const std::string share = std::isnan(category.share) ? "?" : fmt::format("{:.1f}%", 100 * category.share);
    table += fmt::format("{:8}{} {:7.2f} {:>7}  {}: {}\n", category.num_examples, precision, category.recall,
                         share, printable({category.name}), printable(category.words));
  }
  if (std::ranges::none_of(categories, is_open)) return table;
  return table +
         "\nThese labels do not show how often a post of no category gets a tag. To learn that, label\n"
         "a random sample of a few hundred posts, with `none` for those in no category, and run\n"
         "  adlda eval MODEL sample.csv --label-column NAME --none-label none\n";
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
