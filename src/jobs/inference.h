#pragma once

#include <memory>

#include "analysis/analyzer.h"
#include "base/communicator.h"
#include "corpus/record_stream.h"
#include "model/exchange/exchange.h"
#include "model/topic_mix.h"
#include "records/input.h"
#include "train/algorithms.h"

namespace adlda {

InferenceSettings inference_settings(const Options& options);

/// Infers a document's topic mix from its text, with the model's tokenizer and weighting. Thread-safe.
class MixInferrer {
 public:
  MixInferrer(const TopicModel& model, const Options& options)
      : model_(model), inferencer_(make_inferencer(model, inference_settings(options))) {
    if (model.tagger) tagger_ = *model.tagger;
  }

  const TopicModel& model() const { return model_; }

  /// `tokenizer` is the calling thread's.
  TopicMix of_record(const RecordView& record, Tokenizer& tokenizer) const;
  /// The same, and the empty `known` gets the known words.
  TopicMix of_record(const RecordView& record, Tokenizer& tokenizer, std::vector<Term>& known) const;
  /// `known` has the model's word ids and raw counts.
  TopicMix of_terms(std::vector<Term>& known, double unknown) const;

  const Inferencer& inferencer() const { return *inferencer_; }
  /// Throws InputError for a model without categories.
  const Tagger& tagger() const;
  bool has_tagger() const { return tagger_.has_value(); }
  Tag tag(const RecordView& record, Tokenizer& tokenizer) const {
    return tagger().tag(record.tokenize(tokenizer), model_.lexicon.words);
  }
  /// Gives `mix` that category.
  void label(TopicMix& mix, const Tag& tag) const;
  /// Whether its category is one that is left out of recommendations and trends.
  bool is_hidden(const RecordView& record, Tokenizer& tokenizer) const;

 private:
  const TopicModel& model_;
  std::unique_ptr<Inferencer> inferencer_;
  std::optional<Tagger> tagger_;
};

/// Collective. Writes a row for each record, in order, to `opt::mix_file` or standard output.
void run_inference(const TopicModel& model, const Input& input, Workers workers, Messages& messages);

/// In one process. A row of shares for each record; one with no known word has the prior's.
std::vector<double> infer_matrix(const MixInferrer& inferrer, const Input& input, std::size_t expected_rows,
                                 Workers workers, Messages& messages);

/// In one process. For each record, each category's probability and then the number of its tag, which is -1
/// for none.
std::vector<double> tag_matrix(const MixInferrer& inferrer, const Input& input, Workers workers,
                               Messages& messages);

/// For a single rank. The mixes of the documents that have a known word. With no input, one pseudo-document
/// stands for the training corpus, since pyLDAvis uses the mixes only for the topics' sizes.
DocumentMixes mixes_for_pyldavis(const TopicModel& model, const Input& input, Workers workers,
                                 Messages& messages);

}  // namespace adlda
