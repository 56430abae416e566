#include "cli/results_json.h"

#include "trends/bursts.h"

namespace adlda {

std::string topics_json(const TopicModel& model, const TopWords& top) {
  const std::vector<double> shares = model.topic_shares();
  const std::vector<std::string> names = topic_names(model);
  const ShownCounts shown(model);
  Json topics = Json::array();
  for (std::size_t topic = 0; topic < top.size(); ++topic) {
    Json words = Json::array();
    for (const WordId word : top[topic])
      words.push_back({{"word", model.lexicon.words[word]},
                       {"probability", shown.probability(model, word, topic_at(topic))}});
    topics.push_back({{"topic", topic},
                      {"name", names[topic]},
                      {"hidden", model.curation.of(topic).is_hidden},
                      {"share", shares[topic]},
                      {"alpha", model.priors.alpha[topic]},
                      {"words", std::move(words)}});
    if (const auto into = model.curation.of(topic).merged_into)
      topics.back()["merged_into"] = to_index(*into);
  }
  return json_text(topics);
}

std::string evaluation_json(const Evaluation& result, const Review& review, const std::string& edit_command) {
  Json all = measures_json(result);
  all["weakest"] = result.weakest_few();
  all["duplicates"] = review.duplicates;
  all["filler"] = review.filler;
  all["edit"] = edit_command.empty() ? Json() : Json(edit_command);
  for (std::size_t topic = 0; topic < result.topics.size(); ++topic) {
    Json entry{{"topic", topic}};
    entry.update(measures_json(result.scores[topic]));
    entry["words"] = result.topics[topic];
    all["topics"].push_back(std::move(entry));
  }
  return json_text(all);
}

std::string changes_json(const std::vector<TopicChange>& changes) {
  Json rows = Json::array();
  for (const TopicChange& change : changes) {
    rows.push_back({{"topic", change.topic},
                    {"status", name_of(change.status)},
                    {"distance", change.distance},
                    {"share_before", change.share_before},
                    {"share_after", change.share_after},
                    {"words_before", change.words_before},
                    {"words_after", change.words_after}});
  }
  return json_text(rows);
}

std::string timeline_json(const Timeline& timeline, const TopicModel& model) {
  Json result{{"periods", Json::array()},
              {"documents", Json::array()},
              {"shares", Json::array()},
              {"bursts", Json::array()},
              {"names", topic_names(model)}};
  for (const auto& [start, row] : timeline.rows()) {
    result["periods"].push_back(period_name(timeline.period(), start));
    result["documents"].push_back(row.documents);
    Json& shares = result["shares"].emplace_back(Json::array());
    for (std::size_t k = 0; k < timeline.num_topics(); ++k) shares.push_back(rounded(row.share(k), 7));
  }
  for (const Burst& burst : find_bursts(timeline)) {
    result["bursts"].push_back({{"period", period_name(timeline.period(), burst.period)},
                                {"topic", burst.topic},
                                {"score", rounded(burst.score, 6)},
                                {"share", rounded(burst.share, 4)},
                                {"usual_share", rounded(burst.usual_share, 4)}});
  }
  return json_text(result);
}

}  // namespace adlda
