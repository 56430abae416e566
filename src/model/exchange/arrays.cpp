#include <absl/strings/str_join.h>

#include "base/json.h"
#include "model/exchange/exchange.h"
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
  // By default pyLDAvis renumbers the topics by size. Its page works only if they are numbered from 1.
  Json head{{"sort_topics", false}, {"doc_lengths", documents.lengths}};
  // Its default layout gives complex numbers for topics that are alike, as empty ones are.
  if (std::ranges::count_if(model.counts.topic_totals(), [](double total) { return total < 1; }) > 1)
    head["mds"] = "tsne";
  model.counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    double frequency = 0;
    for (const TopicCount& cell : row) frequency += cell.count;
    head["vocab"].push_back(model.lexicon.words[word]);
    head["term_frequency"].push_back(frequency);
  });

  // The two matrices can be far larger than the model, so they are written a row at a time.
  const std::string start = json_text(head);
  file.write(start.substr(0, start.rfind('}')));
  std::string_view before = R"(,"doc_topic_dists":[)";
  const auto write_row = [&](std::span<const double> values) {
    file.write(std::exchange(before, ","));
    file.write('[' + absl::StrJoin(values, ",") + "]\n");  // It writes six digits.
  };
  for (const std::vector<double>& shares : documents.shares) write_row(shares);
  before = R"(],"topic_term_dists":[)";
  for_each_topic(model, write_row);
  file.write("]}\n");
}

}  // namespace adlda
