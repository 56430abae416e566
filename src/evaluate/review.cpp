#include "evaluate/review.h"

#include <fmt/ranges.h>
#include <cmath>

namespace adlda {
namespace {

constexpr double duplicate_cosine = 0.6;
// A filler topic is vague: its divergence from the corpus, and the probability of its top words, are below
// these fractions of the median topic's.
constexpr double filler_distinctness = 0.8;
constexpr double filler_leading_share = 0.5;
constexpr std::size_t leading_words = 10;

double row_sum(std::span<const TopicCount> row) {
  double sum = 0;
  for (const TopicCount& cell : row) sum += cell.count;
  return sum;
}

std::string shell_word(const std::string& text) {
  std::string path = text.starts_with('-') ? "./" + text : text;
  const auto is_plain = [](unsigned char byte) {
    return std::isalnum(byte) != 0 ||
           std::string_view("./_-").find(static_cast<char>(byte)) != std::string_view::npos;
  };
  if (std::ranges::all_of(path, is_plain)) return path;
  std::string quoted = "'";
  for (const char byte : path) quoted += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
  return quoted + '\'';
}

std::vector<std::size_t> filler_among(const std::vector<std::size_t>& topics, const TopicModel& model,
                                      std::span<const Coherence> scores) {
  std::vector<std::size_t> filler = topics;
  const auto keep_below_median = [&](double part, const auto& measure) {
    std::vector<double> values(topics.size());
    std::ranges::transform(topics, values.begin(), measure);
    std::ranges::sort(values);
    std::erase_if(filler,
                  [&](std::size_t topic) { return measure(topic) >= part * values[values.size() / 2]; });
  };
  const std::vector<double> divergences = distinctness(model);
  keep_below_median(filler_distinctness, [&](std::size_t topic) { return divergences[topic]; });
  const TopWords top = find_top_words(model, leading_words);
  const ShownCounts shown(model);
  keep_below_median(filler_leading_share, [&](std::size_t topic) {
    double share = 0;
    for (const WordId word : top[topic]) share += shown.probability(model, word, topic_at(topic));
    return share;
  });
  if (!scores.empty()) keep_below_median(1, [&](std::size_t topic) { return scores[topic].npmi; });
  // A topic that the user has named is wanted.
  std::erase_if(filler, [&](std::size_t topic) { return !model.curation.of(topic).name.empty(); });
  std::ranges::sort(filler);
  return filler;
}

}  // namespace

std::vector<double> distinctness(const TopicModel& model) {
  const std::span<const double> totals = model.counts.topic_totals();
  const double tokens = std::accumulate(totals.begin(), totals.end(), 0.0);
  std::vector<double> divergences(model.num_topics());
  model.counts.for_each_row([&](WordId, std::span<const TopicCount> row) {
    const double overall = row_sum(row) / tokens;
    for (const TopicCount& cell : row) {
      const double share = cell.count / totals[to_index(cell.topic)];
      if (share > 0) divergences[to_index(cell.topic)] += share * std::log(share / overall);
    }
  });
  return divergences;
}

Review review_topics(const TopicModel& model, std::span<const Coherence> scores) {
  const std::span<const double> totals = model.counts.topic_totals();
  std::vector<std::size_t> topics;
  for (std::size_t topic = 0; topic < model.num_topics(); ++topic) {
    if (totals[topic] > 0 && model.curation.is_shown(topic)) topics.push_back(topic);
  }
  std::ranges::stable_sort(topics, std::greater{}, [&](std::size_t topic) { return totals[topic]; });
  Review review{{}, filler_among(topics, model, scores)};

  // Comparing only with a group's first topic keeps a chain of similar pairs from joining unlike topics.
  std::vector<bool> is_free(model.num_topics());
  for (const std::size_t topic : topics) is_free[topic] = !std::ranges::binary_search(review.filler, topic);
  const TopicVectors vectors(model);
  for (const std::size_t topic : topics) {
    if (!is_free[topic]) continue;
    is_free[topic] = false;
    std::vector<std::size_t> group{topic};
    for (const auto& [other, cosine] : vectors.cosines(topic, vectors)) {
      if (cosine < duplicate_cosine || !is_free[other]) continue;
      is_free[other] = false;
      group.push_back(other);
    }
    if (group.size() > 1) review.duplicates.push_back(std::move(group));
  }
  return review;
}

std::string Review::edit_command(const std::string& model_path) const {
  if (duplicates.empty() && filler.empty()) return {};
  std::string command = "adlda edit " + shell_word(model_path);
  for (const std::vector<std::size_t>& group : duplicates)
    command += fmt::format(" {} {}", as_flag(opt::merge_topics.id), fmt::join(group, ","));
  if (!filler.empty()) command += fmt::format(" {} {}", as_flag(opt::hide.id), fmt::join(filler, ","));
  return command + ' ' + as_flag(opt::out.id, "edited.adlda");
}

}  // namespace adlda
