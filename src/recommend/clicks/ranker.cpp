#include "recommend/clicks/ranker.h"

#include <bitset>
#include <map>
#include <numeric>

#include "recommend/clicks/votes.h"
#include "recommend/text_search.h"

namespace adlda {
namespace {

/// The text search and popularity each add up to this many candidates to the pool, or `pool_size_per_place`
/// for each place in the list if that is more. The two signals from other readers each add up to twice as
/// many.
constexpr std::size_t min_pool_size = 100;
constexpr std::size_t pool_size_per_place = 4;
/// Each signal is divided by the mean of this many of its largest values.
constexpr std::size_t num_best_for_scale = 20;

void scale(std::span<Ranker::Candidate> pool, Signal signal) {
  std::vector<double> values;
  for (const Ranker::Candidate& entry : pool) values.push_back(entry.signals[to_index(signal)]);
  std::erase(values, 0);
  const auto end = values.begin() + static_cast<std::ptrdiff_t>(std::min(values.size(), num_best_for_scale));
  std::ranges::partial_sort(values, end, std::greater{});
  const double mean = std::accumulate(values.begin(), end, 0.0) / static_cast<double>(end - values.begin());
  for (Ranker::Candidate& entry : pool) entry.signals[to_index(signal)] /= values.empty() ? 1 : mean;
}

double dot(std::span<const ProfileFeature> a, std::span<const ProfileFeature> b) {
  // The sum is of whole numbers, so it does not depend on the order of the features' ids.
  std::uint64_t sum = 0;
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    sum += a[i].id == b[j].id ? std::uint64_t{a[i].units} * b[j].units : 0;
    if (a[i].id <= b[j].id) {
      ++i;
    } else {
      ++j;
    }
  }
  return static_cast<double>(sum) * ProfileFeature::unit * ProfileFeature::unit;
}

}  // namespace

Ranker::Ranker(const ResolvedQuery& query, double popular_half_life) : query_(query) {
  const Candidates& candidates = query.candidates;
  const std::size_t limit = std::max(min_pool_size, pool_size_per_place * query.rules().top);
  const TextSearch search(candidates, query.profile(), query.rules());

  std::map<CandidateId, Signals> found;
  for (const CandidateId candidate : search.nearest(limit)) found[candidate];
  for (const auto [candidate, votes] : co_click_votes(query, popular_half_life, 2 * limit))
    found[candidate][to_index(Signal::co_clicks)] = std::sqrt(votes);
  for (const auto [candidate, votes] : like_reader_votes(query, 2 * limit))
    found[candidate][to_index(Signal::like_readers)] = std::sqrt(votes);
  for (std::size_t left = limit; const auto& [logarithm, order, item] : query.clicks.ranking()) {
    if (!query.rules().allows(candidates.of_item(item))) continue;
    found[candidates.of_item(item)];
    if (--left == 0) break;
  }

  for (const auto& [candidate, signals] : found) candidates.prefetch(candidate);
  for (auto& [candidate, signals] : found) {
    const double text = signals[to_index(Signal::text)] =
        search.similarity(candidate) * candidates.freshness(candidate);
    const double popularity = signals[to_index(Signal::popularity)] =
        std::sqrt(query.clicks.popularity(candidates.item_of(candidate)));
    signals[to_index(Signal::popular_text)] = text * popularity;
    pool_.push_back({candidate, signals});
  }
  for (std::size_t signal = 0; signal < Signals().size(); ++signal) scale(pool_, static_cast<Signal>(signal));
}

// Text draws a list towards the user's largest interest, whereas other readers' clicks range as widely as
// those readers do. So places are reserved for the interests to the extent that text decides the list.
std::vector<ScoredCandidate> Ranker::list(const Blend& blend) const {
  const ListRules& rules = query_.rules();
  std::vector<ScoredCandidate> scored;
  for (const Candidate& entry : pool_) {
    if (const double score = blend.score(entry.signals); score > 0) scored.push_back({entry.id, score});
  }
  std::ranges::sort(scored, &ScoredCandidate::is_better_than);
  const std::span best = std::span(scored).first(std::min(scored.size(), rules.top));
  double text_share = 0;
  for (const ScoredCandidate& match : best) text_share += share_of({Signal::text}, match.id, blend);
  text_share = best.empty() || rules.topic_weight == 0 ? 0 : text_share / static_cast<double>(best.size());

  Shortlist list(query_.candidates, rules);
  for (const auto& [topic, fraction] : query_.profile().interests) {
    std::vector<ScoredCandidate> on_topic;
    for (const ScoredCandidate& match : scored) {
      if (query_.candidates.main_topic(match.id) == topic) on_topic.push_back(match);
    }
    list.fill(on_topic, list.size() + reserved_places(text_share * fraction, rules.top));
  }
  list.fill(scored, rules.top);
  return std::move(list).sorted();
}

double Ranker::share_of(std::initializer_list<Signal> signals, CandidateId candidate,
                        const Blend& blend) const {
  const Signals& all = std::ranges::lower_bound(pool_, candidate, {}, &Candidate::id)->signals;
  Signals some{};
  for (const Signal signal : signals) some[to_index(signal)] = all[to_index(signal)];
  return blend.score(some) / blend.score(all);
}

std::vector<double> Ranker::read_together_with(CandidateId candidate) const {
  constexpr std::size_t max_readers = 100;
  constexpr std::size_t max_items_per_reader = 50;
  constexpr std::size_t num_history_bits = 4096;
  const std::span<const Scored<ItemId>> history = query_.profiled_history();
  const auto items_of = [&](UserId reader) {
    return Clicks::latest(query_.clicks.of_user(reader), max_items_per_reader);
  };
  const auto readers =
      Clicks::latest(query_.clicks.of_item(query_.candidates.item_of(candidate)), max_readers);
  for (const auto reader : readers) __builtin_prefetch(items_of(reader.other).data());
  std::bitset<num_history_bits> may_be_own;  // Most links fail this, which spares a search.
  for (const Scored<ItemId>& own : history) may_be_own.set(to_index(own.id) % num_history_bits);
  std::vector<double> together(history.size());
  for (const auto reader : readers) {
    for (const auto link : items_of(reader.other)) {
      if (!may_be_own[to_index(link.other) % num_history_bits]) continue;
      const auto own = std::ranges::find(history, link.other, &Scored<ItemId>::id);
      if (own != history.end()) together[static_cast<std::size_t>(own - history.begin())] += own->score;
    }
  }
  return together;
}

// The part of the score that comes from other readers is credited to the user's items that the candidate's
// readers also clicked. The rest is credited to the user's items by their similarity in text to the
// candidate.
std::vector<CandidateId> Ranker::because(CandidateId candidate, const Blend& blend, std::size_t limit) const {
  const Candidates& candidates = query_.candidates;
  const std::span<const Scored<ItemId>> history = query_.profiled_history();
  const std::vector<double> together = read_together_with(candidate);
  std::vector<double> alike;
  for (const auto [item, weight] : history)
    alike.push_back(weight * dot(candidates[candidates.of_item(item)], candidates[candidate]));

  const double from_readers = share_of({Signal::co_clicks, Signal::like_readers}, candidate, blend);
  const auto share = [](const std::vector<double>& parts, std::size_t at) {
    return parts[at] > 0 ? parts[at] / std::accumulate(parts.begin(), parts.end(), 0.0) : 0;
  };
  TopMatches<CandidateId> best(limit);
  for (std::size_t at = 0; at < history.size(); ++at) {
    const double part = from_readers * share(together, at) + (1 - from_readers) * share(alike, at);
    if (part > 0) best.add({candidates.of_item(history[at].id), part});
  }
  return best.sorted_ids();
}

}  // namespace adlda
