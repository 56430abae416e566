#include "report/report.h"

#include <cmath>

#include "base/private_data.h"
#include "base/unicode.h"
#include "evaluate/review.h"
#include "report/page.h"
#include "report/topic_map.h"
#include "trends/change.h"

namespace adlda {
namespace {

constexpr std::size_t frequent_words = 30;
constexpr std::size_t distinctive_words = 15;
constexpr std::size_t topics_of_word = 5;
constexpr std::size_t latest_events = 8;
constexpr std::size_t earlier_events = 8;

/// A report is passed around, so it leaves out the words that could point to one writer.
TopicModel without_private_words(const TopicModel& model) {
  const std::uint64_t several = model.lexicon.num_documents < 100 ? 2 : 3;
  TopicModel shown{model.algorithm, {}, model.lexicon, model.priors, ModelCounts(model.num_topics()), {}, {},
                   model.curation};
  model.counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    const std::uint64_t documents =
        model.lexicon.document_frequencies[to_index(word)];  // 0 if it was imported.
    const bool is_private = (documents > 0 && documents < several) ||
                            without_private(model.lexicon.words[word]) != model.lexicon.words[word];
    shown.counts.add_word(is_private ? row.first(0) : row);
  });
  return shown;
}

/// p(word), the topics' p(word | topic) weighted by their sizes.
std::vector<double> word_probabilities(const TopicModel& model, const ShownCounts& shown) {
  std::vector<double> probabilities;
  shown.for_each_row([&](WordId, std::span<const TopicCount> row) {
    probabilities.push_back(model.priors.beta * static_cast<double>(model.num_topics()));
    for (const TopicCount& cell : row) probabilities.back() += cell.count;
  });
  const double sum = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  for (double& probability : probabilities) probability /= sum;
  return probabilities;
}

/// Adds the top words at other settings of the page's relevance slider. Relevance (Sievert and Shirley, 2014)
/// ranks by p(word | topic) / p(word)^(1 - weight).
void add_distinctive_words(const TopicModel& model, const ShownCounts& shown,
                           const std::vector<double>& overall, TopWords& listed) {
  for (const double weight : {0.75, 0.5, 0.25, 0.0}) {
    const auto rows = [&](const RowVisitor& visit) {
      std::vector<TopicCount> scaled;
      shown.for_each_row([&](WordId word, std::span<const TopicCount> row) {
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

Json documents_json(std::span<const TypicalDocument> documents) {
  Json entries = Json::array();
  for (const TypicalDocument& document : documents) {
    if (!document.text.empty())
      entries.push_back({{"share", rounded(std::abs(document.share), 3)},
                         {"id", value_without_private(document.id)},
                         {"text", document.text}});
  }
  return entries;
}

/// The topic that the page opens on: the largest of the more distinct half, ignoring tiny and hidden ones.
std::size_t opening_topic(const std::vector<double>& shares, const std::vector<double>& distinctness,
                          const Curation& curation) {
  std::vector<std::size_t> topics;
  for (std::size_t topic = 0; topic < shares.size(); ++topic) {
    if (10 * shares[topic] * static_cast<double>(shares.size()) >= 1 && curation.is_shown(topic))
      topics.push_back(topic);
  }
  if (topics.empty()) return std::ranges::max_element(shares) - shares.begin();
  std::ranges::stable_sort(topics, std::greater{}, [&](std::size_t topic) { return distinctness[topic]; });
  topics.resize((topics.size() + 1) / 2);
  return std::ranges::max(topics, {}, [&](std::size_t topic) { return shares[topic]; });
}

/// Each word, followed by the topics that have most of its tokens.
Json word_index(const TopicModel& model) {
  Json index = Json::array();
  model.counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    if (row.empty()) return;
    std::vector<TopicCount> cells(row.begin(), row.end());
    std::ranges::stable_sort(cells, std::greater{}, [](TopicCount cell) { return double{cell.count}; });
    Json& entry = index.emplace_back(Json::array({model.lexicon.words[word]}));
    for (const TopicCount& cell : std::span(cells).first(std::min(cells.size(), topics_of_word))) {
      if (10 * cell.count >= cells[0].count) entry.push_back(to_index(cell.topic));
    }
  });
  return index;
}

Language language_of(const TopWords& top, const Vocabulary& words) {
  const auto is_chinese = [&](const std::vector<WordId>& topic) {
    return !words[topic[0]].empty() && is_ideograph(first_character(words[topic[0]]).code);
  };
  return 2 * std::ranges::count_if(top, is_chinese) > std::ssize(top) ? Language::zh : Language::en;
}

std::vector<std::string> common_words(std::vector<std::string> words, const TopicModel& common) {
  std::erase_if(words, [&](const std::string& word) {
    const auto id = common.lexicon.words.find(word);
    return !id || common.counts.of_word(*id).empty();
  });
  return words;
}

Json categories_json(std::span<const ShownCategory> categories, const TopicModel& common) {
  Json entries = Json::array();
  for (const auto& [category, surest, least_sure] : categories) {
    entries.push_back({{"name", category.name},
                       {"share", rounded(category.share, 3)},
                       {"precision", rounded(category.precision, 2)},
                       {"recall", rounded(category.recall, 2)},
                       {"words", common_words(category.words, common)},
                       {"surest", documents_json(surest.best())},
                       {"leastSure", documents_json(least_sure.best())}});
  }
  return entries;
}

/// Its bursts are the strongest that reach the latest period, and the strongest of the others.
Json rising_json(const Trends& trends, const TopicModel& common) {
  const Timeline& timeline = trends.history.timeline;
  Json periods = Json::array();
  for (const auto& [start, row] : timeline.rows()) {
    Json shares = Json::array();
    for (std::size_t topic = 0; topic < timeline.num_topics(); ++topic)
      shares.push_back(rounded(row.share(topic), 3));
    periods.push_back({{"name", period_name(timeline.period(), start)},
                       {"start", start.time_since_epoch().count()},
                       {"documents", row.documents},
                       {"shares", std::move(shares)}});
  }
  Json shown = Json::array();
  std::array room{earlier_events, latest_events};
  for (const Event& event : trends.events) {
    std::size_t& left = room[event.last_period() == timeline.rows().rbegin()->first ? 1 : 0];
    if (left == 0) continue;
    --left;
    shown.push_back({{"period", trends.name_of(event.burst.period)},
                     {"first", trends.name_of(event.first_period())},
                     {"last", trends.name_of(event.last_period())},
                     {"topic", event.burst.topic},
                     {"share", rounded(event.burst.share, 3)},
                     {"usual", rounded(event.burst.usual_share, 3)},
                     {"headline", event.story.headline},
                     {"words", common_words(event.story.words, common)},
                     {"documents", documents_json(event.story.examples)}});
  }
  return {{"periods", std::move(periods)}, {"bursts", std::move(shown)}};
}

}  // namespace

std::string report_page(const TopicModel& model, const ReportContents& contents) {
  const ShownCounts shown(model);
  const Review review = review_topics(model, contents.scores);
  const TopicModel common = without_private_words(model);
  const std::vector<std::string> names = topic_names(common);
  const std::vector<double> overall = word_probabilities(model, shown);
  const std::vector<double> shares = model.topic_shares();
  const std::vector<bool> dormant = dormant_topics(model);
  TopWords listed = find_top_words(common, frequent_words);
  const std::vector<MapPoint> places = map_topics(model, listed);
  add_distinctive_words(common, ShownCounts(common), overall, listed);

  Json topics = Json::array();
  for (std::size_t topic = 0; topic < listed.size(); ++topic) {
    Json words = Json::array();
    for (const WordId word : listed[topic]) {
      if (common.counts.at(word, topic_at(topic)) == 0) continue;
      words.push_back({model.lexicon.words[word], rounded(shown.probability(model, word, topic_at(topic)), 4),
                       rounded(overall[to_index(word)], 4)});
    }
    Json entry{{"topic", topic},
               {"name", names[topic]},
               {"named", !model.curation.of(topic).name.empty()},
               {"shown", model.curation.is_shown(topic)},
               {"faded", static_cast<bool>(dormant[topic])},
               {"share", rounded(shares[topic], 5)},
               {"x", rounded(places[topic].x, 3)},
               {"y", rounded(places[topic].y, 3)},
               {"words", std::move(words)},
               {"documents",
                contents.typical.empty() ? Json::array() : documents_json(contents.typical[topic].best())}};
    if (!contents.scores.empty())
      entry.update({{"pmi", rounded(contents.scores[topic].pmi, 4)},
                    {"npmi", rounded(contents.scores[topic].npmi, 4)}});
    topics.push_back(std::move(entry));
  }
  Json curve = Json::array();
  for (const CurvePoint point : contents.curve)
    curve.push_back({point.sweep, rounded(point.log_likelihood_per_token, 6), rounded(point.pmi, 4)});
  const std::span<const double> totals = model.counts.topic_totals();
  return make_page(
      PageKind::report,
      {{"algorithm", name_of(model.algorithm)},
       {"vocabulary", model.lexicon.size()},
       {"tokens", std::round(std::accumulate(totals.begin(), totals.end(), 0.0))},
       {"title", contents.title},
       {"language", name_of(contents.language.value_or(language_of(listed, model.lexicon.words)))},
       {"opening", opening_topic(shares, distinctness(model), model.curation)},
       {"review",
        {{"duplicates", review.duplicates},
         {"filler", review.filler},
         {"command", review.edit_command(contents.model_path)}}},
       {"categories", categories_json(contents.categories, common)},
       {"index", word_index(common)},
       {"trends", contents.trends ? rising_json(*contents.trends, common) : Json()},
       {"curve", std::move(curve)},
       {"topics", std::move(topics)}});
}

}  // namespace adlda
