#include "recommend/truth.h"

#include <cmath>
#include <set>

namespace adlda {

std::vector<double> weights_to_try(double own) {
  const std::set<double> weights{0, 0.05, 0.1, default_topic_weight, 0.2, 0.3, 0.5, 0.75, 1, own};
  return {weights.begin(), weights.end()};
}

ListQuality judge_list(std::span<const Match> list, const Candidates& candidates,
                       const std::unordered_set<std::string>& truth, std::size_t top) {
  const auto gain_at = [](std::size_t place) { return 1 / std::log2(static_cast<double>(place) + 2); };
  ListQuality quality;
  for (std::size_t place = 0; place < list.size(); ++place) {
    if (!truth.contains(plain_id(candidates.id(list[place].index)))) continue;
    ++quality.recall;
    quality.ndcg += gain_at(place);
  }
  const std::size_t most_hits = std::min(top, truth.size());
  double ideal = 0;
  for (std::size_t place = 0; place < most_hits; ++place) ideal += gain_at(place);
  quality.recall /= static_cast<double>(most_hits);
  quality.ndcg /= ideal;
  return quality;
}

std::vector<std::string> drop_unknown_items(Pairs& truth, const Candidates& candidates) {
  std::set<std::string, std::less<>> unknown;
  for (const auto& [query, items] : truth) unknown.insert(items.begin(), items.end());
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    if (const auto found = unknown.find(plain_id(candidates.id(index))); found != unknown.end())
      unknown.erase(found);
  }
  for (auto& [query, items] : truth)
    std::erase_if(items, [&](const std::string& item) { return unknown.contains(item); });
  return {unknown.begin(), unknown.end()};
}

}  // namespace adlda
