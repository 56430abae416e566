#pragma once

#include <vector>

#include "base/random.h"
#include "corpus/documents.h"
#include "mixture/gain_rows.h"

namespace adlda {

/// Exact collapsed Gibbs sampling of documents' topics. Each thread has its own.
///
/// A draw adds up the gains of the document's words, in the topics that have them. Only topics whose upper
/// bound comes near the best get their exact weight. The others share one bound, and a draw that falls in it
/// is decided by rejection sampling.
class MixtureSampler {
 public:
  /// A topic is passed over if its bound is below e^-`margin` / K of the best weight. No margin changes what
  /// is drawn from.
  explicit MixtureSampler(double margin = 5) : margin_(margin) {}

  /// One sweep over a shard, which sees `input` plus its own changes. Empty documents are passed over.
  void sample(const MixtureInput& input, std::uint64_t seed, const Documents& documents,
              std::span<TopicId> topics);

 private:
  /// Topics with their exact log weights.
  class Choices {
   public:
    void clear() { entries_.clear(); }
    void add(std::size_t topic, double log_weight) { entries_.emplace_back(topic, log_weight); }
    /// Returns the log of the sum. After this, `pick` takes the place of `add`.
    double close();
    TopicId pick(double uniform) const;

   private:
    std::vector<std::pair<std::size_t, double>> entries_;
  };

  void change_topic(std::size_t topic, double documents, double mass);
  void add_gains(std::span<const Term> terms, std::size_t own);
  double log_weight(std::size_t topic) const;
  double list_near_topics(std::size_t own);
  TopicId draw(std::size_t own, RandomStream& random);

  double margin_;
  GainRows rows_;

  // By topic.
  std::vector<double> sizes_;   // m_k + a
  std::vector<double> masses_;  // T_k
  std::vector<float> log_sizes_;
  std::vector<float> slopes_;  // At most that of ln G at T_k.
  float least_slope_ = 0;
  double log_size_sum_ = 0;
  double log_topics_ = 0;

  // Of the document at hand.
  double length_ = 0;  // U
  double own_log_weight_ = 0;
  std::vector<float> own_counts_;  // By term: its count in the topic that the document has.
  std::vector<float> gains_;
  bool touches_all_ = false;
  std::vector<TopicId> touched_;
  std::size_t num_touched_ = 0;
  std::vector<std::size_t> near_topics_;
  Choices near_;
  Choices far_;
};

}  // namespace adlda
