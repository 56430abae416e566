#include "report/report.h"

#include <cmath>

#include "report/page.h"
#include "report/topic_map.h"

namespace adlda {
namespace {

constexpr std::size_t frequent_words = 30;
constexpr std::size_t distinctive_words = 15;

/// p(word), the topics' p(word | topic) weighted by their sizes.
std::vector<double> word_probabilities(const TopicModel& model) {
  std::vector<double> probabilities;
  model.counts.for_each_row([&](WordId, std::span<const TopicCount> row) {
    probabilities.push_back(model.priors.beta * static_cast<double>(model.num_topics()));
    for (const TopicCount cell : row) probabilities.back() += cell.count;
  });
  const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  for (double& probability : probabilities) probability /= sum;
  return probabilities;
}

/// Adds the words that lead at other places of the slider, by the relevance of Sievert and Shirley (2014):
/// p(word | topic) / p(word)^(1 - weight).
void add_distinctive_words(const TopicModel& model, const std::vector<double>& overall, TopWords& listed) {
  for (const double weight : {0.75, 0.5, 0.25, 0.0}) {
    const auto rows = [&](const RowVisitor& visit) {
      std::vector<TopicCount> scaled;
      model.counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
        const double factor = std::pow(overall[to_index(word)], weight - 1);
        scaled.assign(row.begin(), row.end());
        for (TopicCount& cell : scaled) cell.count = (cell.count + model.priors.beta) * factor;
        visit(word, scaled);
      });
    };
    const TopWords leading = find_top_words(rows, model.lexicon.words, model.num_topics(), distinctive_words);
    for (std::size_t topic = 0; topic < listed.size(); ++topic) {
      for (const WordId word : leading[topic]) {
        if (std::ranges::count(listed[topic], word) == 0) listed[topic].push_back(word);
      }
    }
  }
}

Json documents_json(const std::vector<TypicalDocument>& documents) {
  Json entries = Json::array();
  for (const TypicalDocument& document : documents)
    entries.push_back({{"share", rounded(document.share, 3)}, {"id", document.id}, {"text", document.text}});
  return entries;
}

}  // namespace

std::string report_page(const TopicModel& model, const ReportFacts& facts) {
  const std::vector<double> overall = word_probabilities(model);
  const std::vector<double> shares = model.topic_shares();
  TopWords listed = find_top_words(model, frequent_words);
  const std::vector<MapPoint> places = map_topics(model, listed);
  add_distinctive_words(model, overall, listed);

  Json topics = Json::array();
  for (std::size_t topic = 0; topic < listed.size(); ++topic) {
    Json words = Json::array();
    for (const WordId word : listed[topic]) {
      if (!words.empty() && model.counts.at(word, topic_at(topic)) == 0) continue;
      words.push_back({model.lexicon.words[word], rounded(model.probability(word, topic_at(topic)), 4),
                       rounded(overall[to_index(word)], 4)});
    }
    Json entry{{"topic", topic},
               {"share", rounded(shares[topic], 5)},
               {"x", rounded(places[topic].x, 3)},
               {"y", rounded(places[topic].y, 3)},
               {"words", std::move(words)},
               {"documents", facts.typical.empty() ? Json::array() : documents_json(facts.typical[topic])}};
    if (!facts.scores.empty())
      entry.update(
          {{"pmi", rounded(facts.scores[topic].pmi, 4)}, {"npmi", rounded(facts.scores[topic].npmi, 4)}});
    topics.push_back(std::move(entry));
  }
  Json curve = Json::array();
  for (const CurvePoint point : facts.curve)
    curve.push_back({point.sweep, rounded(point.log_likelihood_per_token, 6), rounded(point.pmi, 4)});
  const std::span<const double> totals = model.counts.topic_totals();
  return make_page(PageKind::report,
                   {{"algorithm", name_of(model.algorithm)},
                    {"vocabulary", model.lexicon.size()},
                    {"tokens", std::round(std::accumulate(totals.begin(), totals.end(), 0.0))},
                    {"curve", std::move(curve)},
                    {"topics", std::move(topics)}});
}

}  // namespace adlda
