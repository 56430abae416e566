#include "recommend/truth.h"

#include <cmath>
#include <set>

#include "base/strings.h"

namespace adlda {

namespace {

/// Recall, and nDCG (Järvelin and Kekäläinen, 2002) with binary relevance.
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
  for (std::size_t index = 0; index < candidates.size(); ++index)
    unknown.erase(plain_id(candidates.id(index)));
  for (auto& [query, items] : truth)
    std::erase_if(items, [&](const std::string& item) { return unknown.contains(item); });
  return {unknown.begin(), unknown.end()};
}

}  // namespace

TruthTally::TruthTally(Pairs truth, const Candidates& candidates, const Options& options, Messages& messages)
    : truth_(std::move(truth)), candidates_(candidates), file_(options[opt::truth]) {
  // Words alone, topics alone, the default, the user's own, and enough between them to find the best.
  for (const double weight : std::set{0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0, Options()[opt::topic_weight],
                                      options[opt::topic_weight]})
    sums_.by_weight.push_back({weight, 0, 0});
  if (const std::vector<std::string> unknown = drop_unknown_items(truth_, candidates); !unknown.empty())
    messages.warn(fmt::format("{} of {}, such as {}, {} no candidate's, and left out of the measures",
                              counted(unknown.size(), "id"), file_, excerpt(unknown[0]),
                              unknown.size() == 1 ? "is" : "are"));
}

void TruthTally::judge(std::string_view id, TextQuery query, TextSearch& search, Bytes& out) const {
  const auto chosen = truth_.find(plain_id(id));
  if (chosen == truth_.end() || chosen->second.empty()) return;
  for (const ListQuality& sum : sums_.by_weight) {
    query.topic_weight = sum.topic_weight;
    put_fixed(out, judge_list(search.top(query), candidates_, chosen->second, query.top));
  }
}

void TruthTally::add(std::string_view id, ByteReader judged) {
  if (truth_.contains(plain_id(id))) seen_.insert(plain_id(id));
  if (judged.done()) return;
  ++sums_.queries;
  for (ListQuality& sum : sums_.by_weight) {
    const auto part = judged.fixed<ListQuality>();
    sum.recall += part.recall;
    sum.ndcg += part.ndcg;
  }
}

TruthResult TruthTally::finish(Messages& messages) {
  if (sums_.queries == 0)
    throw InputError(
        file_ + " has no pair of a query's id and a candidate's",
        fmt::format("write the query's first; check {} and {}", opt::id_column, opt::group_for_by));
  if (const std::size_t count = truth_.size() - seen_.size(); count > 0)
    messages.warn(fmt::format("{} of {} {} no query's, and left out of the measures", counted(count, "id"),
                              file_, count == 1 ? "is" : "are"));
  for (ListQuality& quality : sums_.by_weight) {
    quality.recall /= static_cast<double>(sums_.queries);
    quality.ndcg /= static_cast<double>(sums_.queries);
  }
  return sums_;
}

}  // namespace adlda
