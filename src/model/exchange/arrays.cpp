#include "model/exchange/arrays.h"

#include <fmt/format.h>

#include <utility>

#include "base/strings.h"
#include "model/npy.h"

namespace adlda {
namespace {

/// Calls `visit` with each topic's p(word | topic) in turn.
void for_each_topic(const TopicModel& model, const std::function<void(std::span<const double>)>& visit) {
  std::vector<std::size_t> next(model.lexicon.size());  // In each word's row.
  std::vector<double> probabilities(model.lexicon.size());
  for (std::size_t topic = 0; topic < model.num_topics(); ++topic) {
    const double mass = model.topic_mass(topic_at(topic));
    for (std::size_t word = 0; word < next.size(); ++word) {
      const auto row = model.counts.of_word(word_at(word));
      const bool has_count = next[word] < row.size() && to_index(row[next[word]].topic) == topic;
      probabilities[word] = ((has_count ? row[next[word]++].count : 0) + model.priors.beta) / mass;
    }
    visit(probabilities);
  }
}

}  // namespace

void export_npy(const TopicModel& model, AtomicFile& file) {
  file.write(npy_header(model.num_topics(), model.lexicon.size()));
  for_each_topic(model, [&](std::span<const double> probabilities) {
    const std::vector<float> narrowed(probabilities.begin(), probabilities.end());
    file.write({reinterpret_cast<const char*>(narrowed.data()), std::span(narrowed).size_bytes()});
  });
}

void export_words(const TopicModel& model, AtomicFile& file) {
  for (std::size_t word = 0; word < model.lexicon.size(); ++word)
    file.write(fmt::format("{}\n", model.lexicon.words[word_at(word)]));
}

void export_pyldavis(const TopicModel& model, const DocumentMixes& documents, AtomicFile& file) {
  std::vector<std::string> words;
  std::vector<double> frequencies;
  model.counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    words.push_back(json_string(model.lexicon.words[word]));
    frequencies.push_back(0);
    for (const TopicCount cell : row) frequencies.back() += cell.count;
  });
  file.write(fmt::format("{{\"vocab\": [{}],\n\"term_frequency\": [{}],\n\"doc_lengths\": [{}],\n",
                         fmt::join(words, ", "), fmt::join(frequencies, ", "),
                         fmt::join(documents.lengths, ", ")));
  std::string_view before = "\"doc_topic_dists\": [";
  const auto write_row = [&](std::span<const double> row) {
    file.write(fmt::format("{}[{:.6g}]", std::exchange(before, ",\n"), fmt::join(row, ",")));
  };
  for (const std::vector<double>& shares : documents.shares) write_row(shares);
  before = "],\n\"topic_term_dists\": [";
  for_each_topic(model, write_row);
  file.write("]}\n");
}

}  // namespace adlda
