#include "trends/change.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "model/topic_similarity.h"
#include "trends/pairing.h"

namespace adlda {
namespace {

constexpr std::size_t compared_words = 10;
/// A topic has changed if its former top words keep less than this fraction of their probability in it, or if
/// more than half of its top words are new.
constexpr double min_kept_share = 0.5;
/// A topic has faded if its share has fallen below this fraction of its former share. It is dormant if the
/// latest text gave it less than this fraction of the tokens that its share predicts.
constexpr double faded_fraction = 1.0 / 3;
/// A topic can be dormant only if its share predicts at least this many tokens.
constexpr double min_expected_tokens = 15;
/// A dormant topic already counts as faded once its share has fallen below this fraction of its former share.
constexpr double dormant_faded_fraction = 0.75;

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
         share_of(change.words_before, after, change.topic.value_or(0)) <
             min_kept_share * share_of(change.words_before, before, change.old_topic.value_or(0));
}

}  // namespace

std::vector<bool> dormant_topics(const TopicModel& model) {
  std::vector<bool> dormant(model.num_topics());
  if (!model.lineage) return dormant;
  const std::vector<double>& latest = model.lineage->latest_tokens;
  const double tokens = std::accumulate(latest.begin(), latest.end(), 0.0);
  const std::vector<double> shares = model.topic_shares();
  for (std::size_t k = 0; k < shares.size(); ++k)
    dormant[k] = shares[k] * tokens >= min_expected_tokens && latest[k] < faded_fraction * shares[k] * tokens;
  return dormant;
}

std::vector<TopicChange> topic_changes(const TopicModel& before, const TopicModel& after) {
  const WordLists words_before = spelt_out(find_top_words(before, compared_words), before.lexicon.words);
  const WordLists words_after = spelt_out(find_top_words(after, compared_words), after.lexicon.words);
  const std::vector<double> shares_before = before.topic_shares();
  const std::vector<double> shares_after = after.topic_shares();
  const std::vector<std::optional<std::size_t>> partners = partners_of(before, after);
  const std::vector<double> distance = hellinger_distances(before, after, partners);
  const std::vector<bool> dormant = dormant_topics(after);
  std::vector<bool> is_paired(before.num_topics());
  std::vector<TopicChange> changes;
  for (std::size_t k = 0; k < after.num_topics(); ++k) {
    const std::optional<std::size_t> old = partners[k];
    TopicChange& change = changes.emplace_back(TopicChange{.topic = k,
                                                           .old_topic = old,
                                                           .status = TopicStatus::added,
                                                           .distance = distance[k],
                                                           .share_before = 0,
                                                           .share_after = shares_after[k],
                                                           .words_before = {},
                                                           .words_after = words_after[k]});
    if (!old) continue;
    is_paired[*old] = true;
    change.share_before = shares_before[*old];
    change.words_before = words_before[*old];
    const bool has_faded =
        change.share_after < (dormant[k] ? dormant_faded_fraction : faded_fraction) * change.share_before;
    change.status = has_changed(change, before, after) ? TopicStatus::changed
                    : has_faded                        ? TopicStatus::faded
                                                       : TopicStatus::same;
  }
  for (std::size_t k = 0; k < before.num_topics(); ++k) {
    if (!is_paired[k] && !before.curation.of(k).merged_into)
      changes.push_back({.topic = std::nullopt,
                         .old_topic = k,
                         .status = TopicStatus::gone,
                         .distance = 1,
                         .share_before = shares_before[k],
                         .share_after = 0,
                         .words_before = words_before[k],
                         .words_after = {}});
  }
  return changes;
}

std::vector<TopicChange> diff_models(const TopicModel& before, const std::string& before_name,
                                     const TopicModel& after, const std::string& after_name,
                                     Messages& messages) {
  const std::size_t shared = shared_topics(before, after);
  if (shared == after.num_topics() && shared < before.num_topics()) {
    throw InputError(
        fmt::format("{} has fewer topics than {}, so it is no update of it", after_name, before_name),
        "name the older model first");
  }
  if (shared > 0 && shared < before.num_topics())
    messages.warn(fmt::format(
        "{} and {} are two branches of updates, so only their first {} topics are paired by number",
        before_name, after_name, shared));
  return topic_changes(before, after);
}

}  // namespace adlda
