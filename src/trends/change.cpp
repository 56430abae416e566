#include "trends/change.h"

#include <cmath>

namespace adlda {
namespace {

constexpr std::size_t compared_words = 10;
/// A topic has changed if its former leading words have lost more than half of their share in it, or more
/// than half of its leading words are others.
constexpr double least_kept_share = 0.5;
/// A topic has faded if the latest text gave it under this fraction of the tokens that its share predicts,
constexpr double faded_part = 1.0 / 3;
/// provided that at least this many were predicted.
constexpr double least_due_tokens = 50;

std::vector<double> distances(const TopicModel& before, const TopicModel& after) {
  std::vector<double> sums(after.num_topics());
  before.counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    const auto same = after.lexicon.words.find(before.lexicon.words[word]);
    if (!same) return;
    for (const TopicCount cell : row)
      sums[to_index(cell.topic)] += std::sqrt(cell.count * after.counts.at(*same, cell.topic));
  });
  for (std::size_t k = 0; k < sums.size(); ++k) {
    const double earlier = k < before.num_topics() ? before.counts.topic_totals()[k] : 0;
    const double later = after.counts.topic_totals()[k];
    const double affinity = earlier * later > 0 ? sums[k] / std::sqrt(earlier * later)
                            : earlier == later  ? 1
                                                : 0;
    sums[k] = affinity > 1 - 1e-12 ? 0 : std::sqrt(1 - affinity);
  }
  return sums;
}

double share_of(const std::vector<std::string>& words, const TopicModel& model, std::size_t topic) {
  double count = 0;
  for (const std::string& word : words) {
    if (const auto id = model.lexicon.words.find(word)) count += model.counts.at(*id, topic_at(topic));
  }
  return count > 0 ? count / model.counts.topic_totals()[topic] : 0;
}

bool has_changed(const TopicChange& change, const TopicModel& before, const TopicModel& after) {
  if (change.share_after == 0 || change.distance == 0) return false;
  const auto kept =
      static_cast<std::size_t>(std::ranges::count_if(change.words_after, [&](const std::string& word) {
        return std::ranges::count(change.words_before, word) > 0;
      }));
  return 2 * kept < change.words_after.size() ||
         share_of(change.words_before, after, change.topic) <
             least_kept_share * share_of(change.words_before, before, change.topic);
}

/// A topic that nobody posts about keeps its counts, so its share alone would not tell.
bool has_faded(const TopicChange& change, const TopicModel& before, const TopicModel& after) {
  if (change.share_after < faded_part * change.share_before) return true;
  if (!after.lineage || (before.lineage && before.lineage->updates >= after.lineage->updates)) return false;
  const std::vector<double>& latest = after.lineage->latest_tokens;
  const double due = change.share_before * std::accumulate(latest.begin(), latest.end(), 0.0);
  return due >= least_due_tokens && latest[change.topic] < faded_part * due;
}

}  // namespace

std::vector<TopicChange> topic_changes(const TopicModel& before, const TopicModel& after) {
  WordLists words_before = spelt_out(find_top_words(before, compared_words), before.lexicon.words);
  WordLists words_after = spelt_out(find_top_words(after, compared_words), after.lexicon.words);
  std::vector<double> shares_before = before.topic_shares();
  words_before.resize(after.num_topics());
  shares_before.resize(after.num_topics());
  const std::vector<double> shares_after = after.topic_shares();
  const std::vector<double> distance = distances(before, after);
  std::vector<TopicChange> changes;
  for (std::size_t k = 0; k < after.num_topics(); ++k) {
    TopicChange change{k,
                       TopicStatus::added,
                       distance[k],
                       shares_before[k],
                       shares_after[k],
                       std::move(words_before[k]),
                       std::move(words_after[k])};
    if (k < before.num_topics())
      change.status = has_changed(change, before, after) ? TopicStatus::changed
                      : has_faded(change, before, after) ? TopicStatus::faded
                                                         : TopicStatus::same;
    changes.push_back(std::move(change));
  }
  return changes;
}

std::vector<TopicChange> diff_models(const TopicModel& before, const std::string& before_name,
                                     const TopicModel& after, const std::string& after_name,
                                     Messages& messages) {
  if (after.num_topics() < before.num_topics()) {
    throw InputError(
        fmt::format("{} has fewer topics than {}, so it is no update of it", after_name, before_name),
        "name the older model first");
  }
  // Updates stored in format 1 do not record their lineage, so this cannot be an error.
  if (before.lineage_id() != after.lineage_id())
    messages.warn(fmt::format("{} is not known to be an update of {}, so a topic's number may mean nothing",
                              after_name, before_name));
  if (before.lineage_id() == after.lineage_id() && before.lineage && after.lineage) {
    const std::vector<UpdateRecord>& earlier = before.lineage->history;
    const std::vector<UpdateRecord>& later = after.lineage->history;
    const auto [ours, theirs] = std::ranges::mismatch(earlier, later);
    if (ours != earlier.end() && theirs != later.end())
      messages.warn(
          fmt::format("{} and {} are two branches of updates, which share only their first {} topics",
                      before_name, after_name, ours->num_topics_before));
  }
  return topic_changes(before, after);
}

}  // namespace adlda
