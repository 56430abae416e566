#include "trends/pairing.h"

#include <fmt/ranges.h>

#include "model/topic_similarity.h"

namespace adlda {
namespace {

/// Topics are paired only if their cosine similarity reaches this. It was chosen empirically: below it, two
/// topics of news often share only a few general words.
constexpr double min_partner_cosine = 0.3;

}  // namespace

std::size_t shared_topics(const TopicModel& before, const TopicModel& after) {
  if (before.lineage_id() != after.lineage_id()) return 0;
  const std::size_t fewer = std::min(before.num_topics(), after.num_topics());
  if (!before.lineage || !after.lineage) return fewer;
  const auto [ours, theirs] = std::ranges::mismatch(before.lineage->history, after.lineage->history);
  const bool branches = ours != before.lineage->history.end() && theirs != after.lineage->history.end();
  return branches ? std::min<std::size_t>(fewer, ours->num_topics_before) : fewer;
}

std::vector<std::optional<std::size_t>> partners_of(const TopicModel& before, const TopicModel& after) {
  std::vector<std::optional<std::size_t>> partners(after.num_topics());
  const std::size_t shared = shared_topics(before, after);
  for (std::size_t topic = 0; topic < shared; ++topic) partners[topic] = topic;
  if (shared == before.num_topics()) return partners;

  const TopicVectors older(before);
  const TopicVectors newer(after);
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (std::size_t topic = shared; topic < partners.size(); ++topic) {
    for (const auto& [old, cosine] : newer.cosines(topic, older)) {
      if (old >= shared && cosine >= min_partner_cosine) pairs.emplace_back(-cosine, topic, old);
    }
  }
  std::ranges::sort(pairs);
  std::vector<bool> is_taken(before.num_topics());
  for (const auto& [rank, topic, old] : pairs) {
    if (partners[topic] || is_taken[old]) continue;
    partners[topic] = old;
    is_taken[old] = true;
  }
  return partners;
}

void edit_like(TopicModel& model, const TopicModel& old, Messages& messages) {
  std::map<std::size_t, CuratedTopic> left = old.curation.topics;
  const std::vector<std::optional<std::size_t>> partners = partners_of(old, model);
  for (std::size_t topic = 0; topic < partners.size(); ++topic) {
    const auto partner = left.extract(partners[topic].value_or(SIZE_MAX));
    if (!partner || model.curation.of(topic).merged_into) continue;
    CuratedTopic& own = model.curation.topics[topic];
    if (own.name.empty()) own.name = partner.mapped().name;
    if (own.seeds.empty()) own.seeds = partner.mapped().seeds;
    own.is_hidden |= partner.mapped().is_hidden;
  }
  std::vector<std::string> lost;
  for (const auto& [topic, curated] : left) {
    if (!curated.merged_into)
      lost.push_back(fmt::format("{} {}", topic, curated.name.empty() ? "(hidden)" : excerpt(curated.name)));
  }
  if (!lost.empty())
    messages.warn(fmt::format("these topics of the old model have no partner: {}", fmt::join(lost, ", ")));
  if (model.tagger || !old.tagger) return;
  if (model.text.tokenizer.kind != old.text.tokenizer.kind)
    return messages.warn("the old model's categories are left out, since it has another tokenizer");
  model.tagger = old.tagger;
  model.hidden_categories = old.hidden_categories;
}

}  // namespace adlda
