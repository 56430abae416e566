#pragma once

#include <memory>
#include <optional>

#include "base/simd.h"
#include "corpus/record_stream.h"
#include "model/inferencer.h"
#include "model/topic_mix.h"
#include "model/topic_model.h"

namespace adlda {

enum class InferenceMethod { gibbs, variational };
constexpr std::array<std::string_view, 2> names_of(InferenceMethod /*tag*/) {
  return {"gibbs", "variational"};
}

struct InferenceOptions {
  std::optional<InferenceMethod> method{};  // Otherwise the one that trained the model.
  std::uint64_t seed = 1;
  std::optional<Simd> simd{};           // Otherwise the best that this processor has.
  std::optional<std::size_t> sweeps{};  // For Gibbs: how many are averaged, over all chains.
};

std::unique_ptr<Inferencer> make_inferencer(const TopicModel& model, const InferenceOptions& options);

/// Takes a document from its text to its mix, on the model's own tokenizer and weighting. Thread-safe.
class MixInferrer {
 public:
  MixInferrer(const TopicModel& model, const InferenceOptions& options)
      : model_(model), inferencer_(make_inferencer(model, options)) {}

  /// `tokenizer` is the calling thread's.
  TopicMix of_record(const RecordView& record, Tokenizer& tokenizer) const;
  /// `known` has the model's word ids, and counts.
  TopicMix of_terms(std::vector<Term>& known, double unknown) const;

 private:
  const TopicModel& model_;
  std::unique_ptr<Inferencer> inferencer_;
};

/// Collective. Writes a row for each record, in order, to `out`, or to standard output if that is empty.
void run_inference(const TopicModel& model, RecordStream& records, const InferenceOptions& options,
                   const std::string& out, double min_share, Workers workers, Messages& messages);

}  // namespace adlda
