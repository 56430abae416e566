#include "variational/variational_inferencer.h"

#include "variational/document_fit.h"

namespace adlda {
namespace {

class VariationalInferencer final : public Inferencer {
 public:
  VariationalInferencer(const TopicModel& model, Simd simd)
      : model_(model), kernels_(vector_kernels(simd)), scales_(padded_topics(model.num_topics())) {
    for (std::size_t k = 0; k < model.num_topics(); ++k)
      scales_[k] = word_scale(model.topic_mass(topic_at(k)));
  }

  ExpectedCounts infer(std::span<const Term> terms) const override {
    const EStepRule rule;
    const std::size_t stride = scales_.size();
    AlignedVector<float> rows(terms.size() * stride, kernel_prior(model_.priors.beta));
    DocumentFit fit(kernels_, rule, model_.priors);
    fit.fit(terms, [&](std::size_t i) {
      float* const row = &rows[i * stride];
      for (const TopicCount& cell : model_.counts.of_word(terms[i].word))
        row[to_index(cell.topic)] += static_cast<float>(cell.count);
      kernels_.exp_digamma(row, scales_.data(), rule.floor, row, stride);
      return row;
    });
    std::vector<double> topic_counts(model_.num_topics());
    fit.add_topic_counts(topic_counts);
    return ExpectedCounts::from_dense(topic_counts);
  }

 private:
  const TopicModel& model_;
  VariationalKernels kernels_;
  AlignedVector<float> scales_;
};

}  // namespace

std::unique_ptr<Inferencer> make_variational_inferencer(const TopicModel& model, Simd simd) {
  return std::make_unique<VariationalInferencer>(model, simd);
}

}  // namespace adlda
