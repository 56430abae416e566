#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/choices.h"
#include "base/time.h"
#include "model/topic_mix.h"

namespace adlda {

/// Returns the start of the period that contains `time`. Weeks start on Monday.
LocalTime start_of(Period period, LocalTime time);
/// Formats a period as 2020-02-12T08:00 (an hour), 2020-02-12 (a day or a week), 2020-02 or 2020.
std::string period_name(Period period, LocalTime start);

/// The topics' shares over time. Sums are in fixed point, so they do not depend on the documents' order.
class Timeline {
 public:
  struct Row {
    std::int64_t documents = 0;
    std::int64_t with_topics = 0;  // The number of documents that have a known word.
    /// For each topic, the sum of its shares over the documents, in multiples of `unit`.
    std::vector<std::int64_t> sums;
    /// For each topic, the number of documents in which it is the largest.
    std::vector<std::int64_t> leads;
    /// The sum of the documents' prior weights, in multiples of `unit`, until `spread_prior` moves it to
    /// `sums`.
    std::int64_t prior_weight = 0;

    friend auto fields_of(Row& row) {
      return std::tie(row.documents, row.with_topics, row.sums, row.leads, row.prior_weight);
    }
    /// The sum of the topic's shares over the period's documents.
    double mass(std::size_t topic) const { return static_cast<double>(sums[topic]) * unit; }
    double share(std::size_t topic) const {
      return with_topics > 0 ? mass(topic) / static_cast<double>(with_topics) : 0;
    }
  };

  Timeline(Period period, std::size_t num_topics) : period_(period), num_topics_(num_topics) {}

  Period period() const { return period_; }
  std::size_t num_topics() const { return num_topics_; }
  /// Returns a row for each period that has documents, keyed by the start of the period.
  const std::map<LocalTime, Row>& rows() const { return rows_; }

  /// Adds one document. This overload is thread-safe.
  void add(LocalTime time, const TopicMix& mix);
  void add(LocalTime start, const Row& added);
  /// Completes the sums, once all documents have been added. It adds the part of their shares that comes from
  /// `prior`, which would otherwise cost K for each document.
  void spread_prior(const MixPrior& prior);
  /// Extends every row to `num_topics`, and applies the merging and hiding of `curation` to each period's
  /// totals as if they were a document's shares.
  void adopt(std::size_t num_topics, const Curation& curation);
  /// Removes and returns the earliest periods, but no more than `limit` of them.
  std::vector<std::pair<LocalTime, Row>> take_rows(std::size_t limit);

 private:
  static constexpr double unit = 0x1p-28;
  Row& row_at(LocalTime start);

  Period period_;
  std::size_t num_topics_;
  std::map<LocalTime, Row> rows_;
  std::unique_ptr<std::mutex> mutex_ = std::make_unique<std::mutex>();
};

}  // namespace adlda
