#pragma once

#include "evaluate/coherence.h"

namespace adlda {

struct TypicalDocument {
  double share;
  std::string id;
  std::string text;
};

struct CurvePoint {
  std::uint64_t sweep;
  double log_likelihood_per_token;
  double pmi;
};

/// What a report shows beside the model. Each part may be empty.
struct ReportFacts {
  std::vector<Coherence> scores;                      // By topic.
  std::vector<std::vector<TypicalDocument>> typical;  // By topic, the most typical first.
  std::vector<CurvePoint> curve;
};

std::string report_page(const TopicModel& model, const ReportFacts& facts);

}  // namespace adlda
