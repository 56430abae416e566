#pragma once

#include "base/choices.h"

#include "evaluate/coherence.h"
#include "model/typical.h"
#include "tagger/tagger.h"
#include "trends/events.h"

namespace adlda {

struct ShownCategory {
  Category category;  // With a corpus, its share is that of the corpus.
  TypicalDocuments surest = TypicalDocuments(3);
  TypicalDocuments least_sure = TypicalDocuments(3);  // Their shares are negated.
};

struct CurvePoint {
  std::uint64_t sweep;
  double log_likelihood_per_token;
  double pmi;
};

/// What a report shows beside the model. Each part may be empty.
struct ReportContents {
  std::vector<Coherence> scores;          // By topic.
  std::vector<TypicalDocuments> typical;  // By topic.
  std::vector<CurvePoint> curve;
  std::vector<ShownCategory> categories;
  std::optional<Trends> trends;
  std::string model_path;  // For the suggested `adlda edit` command.
  std::string title;
  std::optional<Language> language;  // Otherwise that of the topics' words.
};

std::string report_page(const TopicModel& model, const ReportContents& contents);

}  // namespace adlda
