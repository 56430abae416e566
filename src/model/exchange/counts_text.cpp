#include <unordered_set>

#include "base/strings.h"
#include "model/exchange/exchange.h"

namespace adlda {

std::string exact_count(double count) { return fmt::to_string(count); }

void export_counts(const TopicModel& model, AtomicFile& file) {
  model.counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    for (const TopicCount& cell : row) {
      file.write(fmt::format("{}\t{}\t{}\n", model.lexicon.words[word], to_index(cell.topic),
                             exact_count(cell.count)));
    }
  });
}

TopicModel import_counts(const std::string& path, const Options& options, FileGuard& guard) {
  LineReader lines(path, guard, options[opt::import_encoding]);
  TopicModel model;
  std::vector<std::vector<TopicCount>> rows;
  std::unordered_set<std::uint64_t> seen;
  std::size_t num_topics = options[opt::import_topics].value_or(0);
  for (std::vector<std::string_view> fields; lines.next_fields(fields);) {
    if (fields.size() < 3)
      lines.fail("the line has fewer than three fields", "write `word TAB topic TAB count`");
    const std::string_view topic_field = fields[fields.size() - 2];
    if (rows.empty() && ascii_lower(topic_field) == "topic") continue;  // A header row.
    const std::string_view last_part = fields[fields.size() - 3];
    const std::string_view word(fields[0].data(), last_part.data() + last_part.size());
    const auto topic = parse_number<std::size_t>(topic_field);
    if (word.find('\t') != std::string_view::npos)
      lines.fail("the line has more than three fields", "write `word TAB topic TAB count`");
    if (!topic || *topic >= options[opt::import_topics].value_or(max_topics)) {
      lines.fail(fmt::format("{} is not a topic below {}", excerpt(topic_field),
                             options[opt::import_topics].value_or(max_topics)),
                 "write `word TAB topic TAB count`, with topics from 0");
    }
    model.lexicon.add(word, 0);
    const std::size_t id = to_index(*model.lexicon.words.find(word));
    if (!seen.insert(id * max_topics + *topic).second) {
      lines.fail(fmt::format("{} has a second count in topic {}", excerpt(word), *topic),
                 "keep one of the lines");
    }
    rows.resize(model.lexicon.size());
    rows[id].push_back({topic_at(*topic), model_count_from(fields.back(), lines)});
    num_topics = std::max(num_topics, *topic + 1);
  }
  model.counts = ModelCounts(num_topics);
  for (std::vector<TopicCount>& row : rows) {
    collect_row(row);
    model.counts.add_word(row);
  }
  finish_import(model, options, lines);
  return model;
}

}  // namespace adlda
