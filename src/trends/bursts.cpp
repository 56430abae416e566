#include "trends/bursts.h"

#include <cmath>

namespace adlda {
namespace {

/// A burst needs at least this log-likelihood ratio. Chance alone reaches it about once in 10,000 tests.
constexpr double min_burst_score = 7;
/// With enough documents any rise is significant, so a burst must also exceed the usual share by this factor.
constexpr double min_burst_rise = 1.5;

double binomial_ratio(double leads, double documents, double share) {
  const auto term = [](double seen, double expected) {
    return seen > 0 ? seen * std::log(seen / expected) : 0;
  };
  return term(leads, documents * share) + term(documents - leads, documents * (1 - share));
}

}  // namespace

std::vector<Burst> find_bursts(const Timeline& timeline) {
  double all_documents = 0;
  std::vector<double> all_mass(timeline.num_topics());
  std::vector<double> all_leads(timeline.num_topics());
  for (const auto& [start, row] : timeline.rows()) {
    all_documents += static_cast<double>(row.with_topics);
    for (std::size_t k = 0; k < all_mass.size(); ++k) {
      all_mass[k] += row.mass(k);
      all_leads[k] += static_cast<double>(row.leads[k]);
    }
  }
  std::vector<Burst> bursts;
  for (const auto& [start, row] : timeline.rows()) {
    const auto documents = static_cast<double>(row.with_topics);
    if (documents == 0 || documents == all_documents) continue;
    for (std::size_t k = 0; k < all_mass.size(); ++k) {
      const double elsewhere = all_mass[k] - row.mass(k);
      Burst burst{.period = start,
                  .topic = k,
                  .score = 0,
                  .share = row.share(k),
                  .usual_share = elsewhere / (all_documents - documents)};
      const auto leads = static_cast<double>(row.leads[k]);
      const double overall = all_leads[k] / all_documents;
      if (burst.share <= min_burst_rise * burst.usual_share || leads <= overall * documents) continue;
      burst.score = binomial_ratio(leads, documents, overall) +
                    binomial_ratio(all_leads[k] - leads, all_documents - documents, overall);
      if (burst.score >= min_burst_score) bursts.push_back(burst);
    }
  }
  std::ranges::stable_sort(bursts, std::greater{}, &Burst::score);
  return bursts;
}

}  // namespace adlda
