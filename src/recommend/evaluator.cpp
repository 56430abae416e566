#include "recommend/evaluator.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "base/strings.h"
#include "recommend/text_search.h"

namespace adlda {

namespace {

/// Recall, and nDCG (Järvelin and Kekäläinen, 2002) with binary relevance.
ListQuality judge_list(std::span<const ScoredCandidate> list, const Candidates& candidates,
                       const std::unordered_set<std::string>& truth, std::size_t top) {
  const auto gain_at = [](std::size_t place) { return 1 / std::log2(static_cast<double>(place) + 2); };
  ListQuality quality;
  for (std::size_t place = 0; place < list.size(); ++place) {
    if (!truth.contains(plain_id(candidates.name(list[place].id)))) continue;
    ++quality.recall;
    quality.ndcg += gain_at(place);
  }
  const std::size_t max_hits = std::min(top, truth.size());
  double ideal = 0;
  for (std::size_t place = 0; place < max_hits; ++place) ideal += gain_at(place);
  quality.recall /= static_cast<double>(max_hits);
  quality.ndcg /= ideal;
  return quality;
}

std::vector<std::string> drop_unknown_items(Pairs& truth, const Recommender::View& view) {
  std::set<std::string, std::less<>> unknown;
  for (const auto& [query, items] : truth) unknown.insert(items.begin(), items.end());
  std::erase_if(unknown, [&](const std::string& id) { return view.find_item(id).has_value(); });
  for (auto& [query, items] : truth)
    std::erase_if(items, [&](const std::string& item) { return unknown.contains(item); });
  return {unknown.begin(), unknown.end()};
}

}  // namespace

Evaluator::Evaluator(Pairs truth, const Recommender& recommender, double topic_weight, std::string file,
                     Messages& messages)
    : truth_(std::move(truth)), file_(std::move(file)) {
  // The weights tried are words alone (0), topics alone (1), the default, the one asked for, and enough
  // others to find the best.
  for (const double weight :
       std::set{0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0, default_topic_weight, topic_weight})
    sums_.by_weight.push_back({.topic_weight = weight});
  if (recommender.view().clicks.size() > 0)
    sums_.with_clicks.resize(click_rows.size(), {.topic_weight = topic_weight});
  const std::vector<std::string> unknown = drop_unknown_items(truth_, recommender.view());
  if (!unknown.empty())
    messages.warn(fmt::format("{} of {}, such as {}, {} no candidate's, and left out of the measures",
                              counted(unknown.size(), "id"), file_, excerpt(unknown[0]),
                              unknown.size() == 1 ? "is" : "are"));
}

std::vector<ListQuality> Evaluator::judge(const Recommender::View& view, std::string_view id,
                                          const ListQuery& query, const ListRules& rules) const {
  const auto chosen = truth_.find(plain_id(id));
  if (chosen == truth_.end() || chosen->second.empty()) return {};
  std::vector<ListQuality> judged;
  const auto put = [&](const std::vector<ScoredCandidate>& list) {
    judged.push_back(judge_list(list, view.candidates, chosen->second, rules.top));
  };
  const ResolvedQuery resolved = view.resolve(query, rules);
  for (ListRules tried = resolved.rules(); const ListQuality& sum : sums_.by_weight) {
    tried.topic_weight = sum.topic_weight;
    put(TextSearch(view.candidates, resolved.profile(), tried).list());
  }
  if (sums_.with_clicks.empty()) return judged;
  const Ranker ranker(resolved, view.blend.popular_half_life);
  for (const Signal alone : {Signal::co_clicks, Signal::popularity}) {
    Blend blend{.weights = {}};
    blend.weights.at(to_index(alone)) = 1;
    put(ranker.list(blend));
  }
  put(view.uses_clicks(query, resolved)
          ? ranker.list(view.blend)
          : TextSearch(view.candidates, resolved.profile(), resolved.rules()).list());
  return judged;
}

void Evaluator::add(std::string_view id, std::span<const ListQuality> judged) {
  if (truth_.contains(plain_id(id))) seen_.insert(plain_id(id));
  if (judged.empty()) return;
  ++sums_.queries;
  auto next = judged.begin();
  for (std::vector<ListQuality>* rows : {&sums_.by_weight, &sums_.with_clicks}) {
    for (ListQuality& sum : *rows) {
      const ListQuality part = *next++;
      sum.recall += part.recall;
      sum.ndcg += part.ndcg;
    }
  }
}

TruthResult Evaluator::finish(Messages& messages) {
  if (sums_.queries == 0)
    throw InputError(file_ + " has no pair of a query's id and a candidate's",
                     fmt::format("write the query's first; check {} and {}", option_named("id-column"),
                                 option_named("group-for-by")));
  if (const std::size_t count = truth_.size() - seen_.size(); count > 0)
    messages.warn(fmt::format("{} of {} {} no query's, and left out of the measures", counted(count, "id"),
                              file_, count == 1 ? "is" : "are"));
  for (std::vector<ListQuality>* rows : {&sums_.by_weight, &sums_.with_clicks}) {
    for (ListQuality& quality : *rows) {
      quality.recall /= static_cast<double>(sums_.queries);
      quality.ndcg /= static_cast<double>(sums_.queries);
    }
  }
  return sums_;
}

}  // namespace adlda
