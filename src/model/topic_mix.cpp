#include "model/topic_mix.h"

#include <algorithm>
#include <numeric>

namespace adlda {
namespace {

bool is_larger_share(TopicShare a, TopicShare b) {
  return a.share != b.share ? a.share > b.share : a.topic < b.topic;
}

}  // namespace

ExpectedCounts ExpectedCounts::from_dense(std::span<const double> by_topic) {
  ExpectedCounts counts;
  counts.listed.reserve(by_topic.size());
  for (std::size_t topic = 0; topic < by_topic.size(); ++topic) {
    if (by_topic[topic] > 0) counts.listed.push_back({topic_at(topic), by_topic[topic]});
  }
  return counts;
}

TopicShare TopicMix::largest() const {
  const std::span<const double> prior_shares = prior->shares();
  TopicShare best{prior->by_size().empty() ? 0 : to_index(prior->by_size().front())};
  best.share = prior_weight * prior_shares[best.topic];
  for (const TopicCount& cell : listed) {
    const TopicShare each{to_index(cell.topic),
                          cell.count + prior_weight * prior_shares[to_index(cell.topic)]};
    if (is_larger_share(each, best)) best = each;
  }
  return best;
}

std::vector<TopicShare> TopicMix::largest(double min_share) const {
  if (empty()) return {};
  const std::span<const double> prior_shares = prior->shares();
  // Few topics pass, and which do is unpredictable, so this loop has no branch.
  std::vector<TopicShare> topics(listed.size());
  std::size_t size = 0;
  for (const TopicCount& cell : listed) {
    topics[size] = {to_index(cell.topic), cell.count + prior_weight * prior_shares[to_index(cell.topic)]};
    size += topics[size].share >= min_share ? 1 : 0;
  }
  topics.resize(size);

  for (const TopicId topic : prior->by_size()) {
    const double share = prior_weight * prior_shares[to_index(topic)];
    if (share < min_share) break;
    topics.push_back({to_index(topic), share});
  }
  if (topics.size() > size) {  // A topic that is there twice keeps its first entry, which is the listed one.
    std::ranges::stable_sort(topics, {}, &TopicShare::topic);
    const auto is_same = [](TopicShare a, TopicShare b) { return a.topic == b.topic; };
    topics.erase(std::unique(topics.begin(), topics.end(), is_same), topics.end());
  }

  if (topics.empty()) return {largest()};  // An empty list would mean that no word is known.
  std::ranges::sort(topics, [](TopicShare a, TopicShare b) { return is_larger_share(a, b); });
  return topics;
}

std::vector<double> TopicMix::dense() const {
  if (empty()) return {};
  std::vector<double> shares(prior->shares().begin(), prior->shares().end());
  for (double& share : shares) share *= prior_weight;
  for (const TopicCount& cell : listed) shares[to_index(cell.topic)] += cell.count;
  return shares;
}

MixPrior::MixPrior(std::span<const double> alpha, const Curation& curation)
    : alpha_sum_(std::accumulate(alpha.begin(), alpha.end(), 0.0)), shares_(alpha.size()) {
  for (std::size_t topic = 0; topic < alpha.size(); ++topic) {
    const TopicId target = curation.of(topic).merged_into.value_or(topic_at(topic));
    const bool is_kept = curation.is_shown(to_index(target));
    targets_.push_back(is_kept ? std::optional(target) : std::nullopt);
    if (is_kept && alpha_sum_ > 0) shares_[to_index(target)] += alpha[topic] / alpha_sum_;
    if (curation.is_shown(topic)) by_size_.push_back(topic_at(topic));
  }
  if (by_size_.size() == alpha.size()) targets_.clear();
  shown_share_ = std::accumulate(shares_.begin(), shares_.end(), 0.0);
  std::ranges::stable_sort(by_size_, std::greater{}, [&](TopicId topic) { return shares_[to_index(topic)]; });
}

TopicMix MixPrior::mix_of(ExpectedCounts counts) const {
  TopicMix mix{std::move(counts.listed), alpha_sum_ + counts.unplaced, this};
  if (!targets_.empty()) {
    bool has_merged = false;
    for (TopicCount& cell : mix.listed) {
      const std::optional<TopicId> target = targets_[to_index(cell.topic)];
      has_merged = has_merged || (target && *target != cell.topic);
      cell = target ? TopicCount{*target, cell.count} : TopicCount{cell.topic, 0};
    }
    std::erase_if(mix.listed, [](TopicCount cell) { return cell.count == 0; });
    if (has_merged) collect_row(mix.listed);
  }

  double total = mix.prior_weight * shown_share_;
  for (const TopicCount& cell : mix.listed) total += cell.count;
  if (total == 0) return mix;
  mix.prior_weight /= total;
  for (TopicCount& cell : mix.listed) cell.count /= total;
  return mix;
}

}  // namespace adlda
