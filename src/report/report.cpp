#include "report/report.h"

#include <fmt/format.h>

#include <cmath>

#include "base/strings.h"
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

std::string documents_json(const std::vector<TypicalDocument>& documents) {
  std::vector<std::string> entries;
  entries.reserve(documents.size());
  for (const TypicalDocument& document : documents) {
    entries.push_back(fmt::format(R"({{"share":{:.3g},"id":{},"text":{}}})", document.share,
                                  json_string(document.id), json_string(document.text)));
  }
  return fmt::format("[{}]", fmt::join(entries, ","));
}

}  // namespace

std::string report_page(const TopicModel& model, const ReportFacts& facts) {
  const std::vector<double> overall = word_probabilities(model);
  const std::vector<double> shares = model.topic_shares();
  TopWords listed = find_top_words(model, frequent_words);
  const std::vector<MapPoint> places = map_topics(model, listed);
  add_distinctive_words(model, overall, listed);

  std::vector<std::string> topics;
  for (std::size_t topic = 0; topic < listed.size(); ++topic) {
    std::vector<std::string> words;
    for (const WordId word : listed[topic]) {
      if (!words.empty() && model.counts.at(word, topic_at(topic)) == 0) continue;
      words.push_back(fmt::format("[{},{:.4g},{:.4g}]", json_string(model.lexicon.words[word]),
                                  model.probability(word, topic_at(topic)), overall[to_index(word)]));
    }
    const std::string scores = facts.scores.empty()
                                   ? ""
                                   : fmt::format(R"("pmi":{:.4g},"npmi":{:.4g},)", facts.scores[topic].pmi,
                                                 facts.scores[topic].npmi);
    topics.push_back(
        fmt::format(R"({{"topic":{},"share":{:.5g},{}"x":{:.3f},"y":{:.3f},"words":[{}],"documents":{}}})",
                    topic, shares[topic], scores, places[topic].x, places[topic].y, fmt::join(words, ","),
                    facts.typical.empty() ? "[]" : documents_json(facts.typical[topic])));
  }
  std::vector<std::string> curve;
  for (const CurvePoint point : facts.curve)
    curve.push_back(
        fmt::format("[{},{:.6g},{:.4g}]", point.sweep, point.log_likelihood_per_token, point.pmi));
  const std::span<const double> totals = model.counts.topic_totals();
  return make_page(
      PageKind::report,
      fmt::format(R"({{"algorithm":"{}","vocabulary":{},"tokens":{:.0f},"curve":[{}],"topics":[{}]}})",
                  name_of(model.algorithm), model.lexicon.size(),
                  std::accumulate(totals.begin(), totals.end(), 0.0), fmt::join(curve, ","),
                  fmt::join(topics, ",\n")));
}

}  // namespace adlda
