#include "base/white_space.h"
#include "model/exchange/exchange.h"

namespace adlda {

std::string plda_row(std::string_view word, std::span<const TopicCount> row, std::size_t num_topics,
                     std::string (*format_count)(double)) {
  std::string line(word);
  std::ranges::replace(line, ' ', '_');  // PLDA would split the word at a space.
  auto cell = row.begin();
  for (std::size_t topic = 0; topic < num_topics; ++topic) {
    line += topic == 0 ? '\t' : ' ';
    if (cell != row.end() && to_index(cell->topic) == topic) {
      line += format_count(cell++->count);
    } else {
      line += '0';
    }
  }
  return line += '\n';
}

void export_plda(const TopicModel& model, AtomicFile& file) {
  model.counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    file.write(plda_row(model.lexicon.words[word], row, model.num_topics(), exact_count));
  });
}

TopicModel import_plda(const std::string& path, const Options& options, FileGuard& guard,
                       bool takes_any_bytes) {
  LineReader lines(path, guard, takes_any_bytes ? LineReader::any_bytes : options[opt::import_encoding]);
  TopicModel model;
  std::vector<std::string_view> fields;
  std::vector<TopicCount> row;
  while (auto line = lines.next()) {
    // Only ASCII white space ends a word here, because PLDA treats other white space as part of a word.
    line->remove_prefix(std::min(line->size(), line->find_first_not_of(" \t")));
    const std::string_view word = line->substr(0, line->find_first_of(" \t"));
    split_fields(line->substr(word.size()), fields);
    if (line->empty() || line->starts_with("# ") || (fields.empty() && word == "#")) continue;
    if (model.lexicon.size() == 0) model.counts = ModelCounts(fields.size());
    if (fields.empty() || fields.size() != model.counts.num_topics() || fields.size() > max_topics) {
      lines.fail(
          fmt::format("the row has {} counts, and the first row has {}", fields.size(),
                      model.counts.num_topics()),
          fmt::format("give every word one count for each topic, of which there may be 1 to {}", max_topics));
    }
    if (model.lexicon.words.contains(word))
      lines.fail(fmt::format("{} has a second row", excerpt(word)), "keep one of them");
    row.clear();
    for (std::size_t topic = 0; topic < fields.size(); ++topic) {
      const double count = fields[topic] == "0" ? 0 : model_count_from(fields[topic], lines);
      if (count > 0) row.push_back({topic_at(topic), count});
    }
    model.lexicon.add(word, 0);
    model.counts.add_word(row);
  }
  finish_import(model, options, lines);
  return model;
}

}  // namespace adlda
