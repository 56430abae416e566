#include "model/editing.h"

#include <fmt/format.h>

#include "tagger/tagger.h"

namespace adlda {
namespace {

std::size_t surviving_topic(const TopicModel& model, std::size_t topic) {
  check_topic(model, topic);
  return to_index(model.curation.of(topic).merged_into.value_or(topic_at(topic)));
}

void merge_topic(Curation& curation, std::size_t from, std::size_t into) {
  if (from == into) return;
  const CuratedTopic gone = std::exchange(curation.topics[from], {{}, {}, false, topic_at(into)});
  CuratedTopic& kept = curation.topics[into];
  if (kept.name.empty()) kept.name = gone.name;
  kept.seeds.insert(kept.seeds.end(), gone.seeds.begin(), gone.seeds.end());
  for (auto& [topic, curated] : curation.topics) {
    if (curated.merged_into == topic_at(from)) curated.merged_into = topic_at(into);
  }
}

void edit_categories(TopicModel& model, const Edits& edits) {
  if (edits.hidden_categories.empty() && edits.shown_categories.empty()) return;
  const std::vector<Category>& categories = tagger_of(model).categories;
  for (const std::vector<std::string>* names : {&edits.hidden_categories, &edits.shown_categories}) {
    for (const std::string& name : *names) {
      if (std::ranges::count(categories, name, &Category::name) == 0)
        throw InputError("the model has no category " + excerpt(name), "write it as in the labels or seeds");
    }
  }
  Vocabulary hidden;
  for (const Category& category : categories) {
    const bool stays = model.hidden_categories.contains(category.name) &&
                       std::ranges::count(edits.shown_categories, category.name) == 0;
    if (stays || std::ranges::count(edits.hidden_categories, category.name) > 0) hidden.add(category.name);
  }
  model.hidden_categories = std::move(hidden);
}

}  // namespace

void check_topic(const TopicModel& model, std::size_t topic) {
  if (topic >= model.num_topics())
    throw InputError(fmt::format("the model has no topic {}", topic),
                     fmt::format("its topics are 0 to {}", model.num_topics() - 1));
}

void empty_merged_topics(TopicModel& model) {
  bool has_merged = false;
  for (const auto& [topic, curated] : model.curation.topics) {
    if (!curated.merged_into) continue;
    has_merged = true;
    const std::size_t into = to_index(*curated.merged_into);
    std::vector<double>& alpha = model.priors.alpha;
    alpha[into] = std::min(max_prior, alpha[into] + (std::exchange(alpha[topic], min_prior) - min_prior));
    alpha[into] = std::max(alpha[into], min_prior);
    if (model.lineage)
      model.lineage->latest_tokens[into] += std::exchange(model.lineage->latest_tokens[topic], 0);
  }
  if (!has_merged) return;
  const ModelCounts before = std::exchange(model.counts, ModelCounts(model.num_topics()));
  std::vector<TopicCount> moved;
  before.for_each_row([&](WordId, std::span<const TopicCount> row) {
    moved.clear();
    for (const TopicCount& cell : row)
      moved.push_back({topic_at(surviving_topic(model, to_index(cell.topic))), cell.count});
    collect_row(moved);
    model.counts.add_word(moved);
  });
}

TopicModel edited(TopicModel model, const Edits& edits) {
  // Topic numbers keep their meaning, so the edited model keeps its lineage.
  if (!model.lineage) model.lineage = {model.lineage_id(), 0, std::vector<double>(model.num_topics())};
  Curation& curation = model.curation;
  for (const std::vector<std::size_t>& group : edits.merges) {
    for (const std::size_t topic : group)
      merge_topic(curation, surviving_topic(model, topic), surviving_topic(model, group[0]));
  }
  for (const auto& [topic, name] : edits.names) curation.topics[surviving_topic(model, topic)].name = name;
  for (const std::size_t topic : edits.shown)
    curation.topics[surviving_topic(model, topic)].is_hidden = false;
  for (const std::size_t topic : edits.hidden)
    curation.topics[surviving_topic(model, topic)].is_hidden = true;
  std::erase_if(curation.topics, [](const auto& entry) { return entry.second == CuratedTopic(); });
  empty_merged_topics(model);
  edit_categories(model, edits);

  for (std::size_t topic = 0; topic < model.num_topics(); ++topic) {
    if (curation.is_shown(topic)) return model;
  }
  throw InputError("that would hide every topic", "leave one to show");
}

}  // namespace adlda
