#pragma once

#include <map>

#include "corpus/record_stream.h"
#include "model/inferencer.h"
#include "model/topic_model.h"
#include "tagger/tagger.h"

namespace adlda {

/// With fewer unlabelled documents than this, "none" cannot be learned.
constexpr std::size_t fewest_unlabelled = 20;

/// The document's tokens, as a tagger takes them.
std::vector<std::pair<std::string, double>> words_of(const RecordView& record, Tokenizer& tokenizer);

/// The records that a tagger is learned from: the labelled ones, and a sample of the others. Each is a
/// bottom-k sample by hash, so neither their order nor their copies matter.
class TrainingTexts {
 public:
  /// Unless `is_wanted`, it keeps nothing until it has seen a label.
  TrainingTexts(bool is_wanted, bool has_seeds, std::shared_ptr<const std::vector<std::string>> columns);

  void offer(const Record& record);
  bool has_labels() const { return !labelled_.empty(); }
  /// Refuses too few of a category, and two spellings of one. `known` are those of the seeds and an earlier
  /// model.
  void check_labels(const std::vector<std::string>& known, Messages& messages) const;

  /// Learns a tagger from these, the model's seeds and the labelled examples of its earlier tagger.
  Tagger learn(const TopicModel& model, const Inferencer& topics, bool is_exhaustive, Workers workers,
               Messages& messages) const;

 private:
  using Sample = std::map<std::uint64_t, Record>;

  bool is_wanted_;
  std::size_t most_unlabelled_;
  std::shared_ptr<const std::vector<std::string>> columns_;
  std::map<std::string, Sample, std::less<>> labelled_;
  Sample unlabelled_;
};

}  // namespace adlda
