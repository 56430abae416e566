#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/choices.h"
#include "base/time.h"
#include "model/curation.h"

namespace adlda {

/// Weeks start on Monday.
LocalTime start_of(Period period, LocalTime time);
/// 2020-02-12T08:00, 2020-02-12, 2020-02 or 2020.
std::string period_name(Period period, LocalTime start);

/// The topics' shares over time. Sums are in fixed point, so they do not depend on the documents' order.
class Timeline {
 public:
  struct Row {
    std::int64_t documents = 0;
    std::int64_t with_topics = 0;
    std::vector<std::int64_t> sums;
    std::vector<std::int64_t> leads;  // By topic: the documents in which it is the largest.

    void write(Bytes& out) const;
    static Row read(ByteReader& in);
    /// The sum of the topic's shares over the period's documents.
    double mass(std::size_t topic) const { return static_cast<double>(sums[topic]) * unit; }
    double share(std::size_t topic) const {
      return with_topics > 0 ? mass(topic) / static_cast<double>(with_topics) : 0;
    }
  };

  Timeline(Period period, std::size_t num_topics) : period_(period), num_topics_(num_topics) {}

  Period period() const { return period_; }
  std::size_t num_topics() const { return num_topics_; }
  /// By their starts, the periods that have documents.
  const std::map<LocalTime, Row>& rows() const { return rows_; }

  /// Thread-safe. `shares` is empty for a document with no known word.
  void add(LocalTime time, std::span<const double> shares);
  void add(LocalTime start, const Row& added);
  /// Grows to `num_topics`, and treats each period's sums as `curation` treats a document's shares.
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
