#include "cvb0/cvb0_inferencer.h"

#include <cmath>

#include "cvb0/cvb0_kernel.h"
#include "cvb0/sparse_cvb0.h"

namespace adlda {
namespace {

// These constants were chosen by held-out perplexity and by agreement with long Gibbs runs, on posts, pooled
// users, news and papers.

/// A topic is a candidate if its votes reach this many tokens, times the square root of the document's
/// length.
constexpr double min_vote = 0.01;
/// So is one with this share of the leader's votes. It keeps candidates where each word is spread over
/// thousands of topics, or the document's weights are tiny.
constexpr float min_share_of_leader = 0.03F;
/// Most candidates end with almost nothing. Below this share of the tokens, that counts as unplaced.
constexpr double min_listed_share = 1e-4;
/// With more words times candidates than this, the two matrices leave the cache, and `sparse_cvb0` is
/// quicker.
constexpr std::size_t max_dense_cells = std::size_t{1} << 16;

/// The memory that one thread reuses from document to document, whatever their model.
struct Cvb0Scratch {
  std::vector<float> votes;            // By topic. All are 0 between documents.
  std::vector<std::uint16_t> columns;  // By topic: a candidate's column of the matrices, and otherwise 0.
  std::vector<std::uint32_t> candidates;
  std::vector<Cvb0Word> words;
  AlignedVector<float> floats;
};

template <class Vector>
void grow_to(Vector& values, std::size_t size) {
  if (values.size() < size) values.resize(size);
}

class Cvb0Inferencer final : public Inferencer {
 public:
  Cvb0Inferencer(const TopicModel& model, Simd simd) : model_(model), kernel_(cvb0_kernel(simd)) {}

  ExpectedCounts infer(std::span<const Term> terms) const override {
    const double tokens = total_weight(terms);
    const std::size_t passes = cvb0_passes(tokens);
    if (terms.size() * candidate_group > max_dense_cells) return sparse_cvb0(model_, terms, passes);

    thread_local Cvb0Scratch own_scratch;
    Cvb0Scratch& scratch = own_scratch;
    const std::span candidates = elect_candidates(terms, tokens, scratch);
    // Column 0 takes the entries of all other topics, so that filling the matrix needs no branch.
    const std::size_t width = round_up(1 + candidates.size(), candidate_group);
    if (terms.size() * width > max_dense_cells) return sparse_cvb0(model_, terms, passes);

    const Cvb0Document document = fill_matrix(terms, candidates, width, scratch);
    kernel_(document, passes);
    ExpectedCounts counts{std::vector<TopicCount>(candidates.size())};
    std::size_t size = 0;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      counts.listed[size] = {topic_at(candidates[i]), document.counts[1 + i]};
      size += document.counts[1 + i] > min_listed_share * tokens ? 1 : 0;
    }
    counts.listed.resize(size);
    counts.unplaced = tokens;
    for (const TopicCount& cell : counts.listed) counts.unplaced -= cell.count;
    counts.unplaced = std::max(counts.unplaced, 0.0);
    return counts;
  }

 private:
  /// Each token votes p(k | w) for its word's likeliest topics.
  std::span<const std::uint32_t> elect_candidates(std::span<const Term> terms, double tokens,
                                                  Cvb0Scratch& scratch) const {
    grow_to(scratch.votes, model_.num_topics());
    grow_to(scratch.candidates, terms.size() * WordTopics::max_votes);
    float* const votes = scratch.votes.data();
    std::uint32_t* const topics = scratch.candidates.data();

    for (const Term& term : terms) __builtin_prefetch(&model_.of(term.word));
    for (const Term& term : terms) __builtin_prefetch(model_.entries_of(model_.of(term.word)).data());
    const float* const alpha = model_.alpha.data();
    float most_votes = 0;
    std::size_t num_votes = 0;
    for (const Term& term : terms) {
      const WordTopics::Word& word = model_.of(term.word);
      const float scale = static_cast<float>(term.weight) / word.prior_mass;
      for (const auto [topic, phi] : model_.votes_of(word)) {
        most_votes = std::max(most_votes, votes[topic] += scale * alpha[topic] * phi);
        topics[num_votes++] = topic;
      }
    }

    const float threshold =
        std::min(static_cast<float>(min_vote * std::sqrt(tokens)), min_share_of_leader * most_votes);
    std::size_t num_elected = 0;
    for (const std::uint32_t topic : std::span(topics, num_votes)) {
      topics[num_elected] = topic;
      num_elected += std::exchange(votes[topic], 0.0F) > threshold ? 1 : 0;
    }
    return {topics, num_elected};
  }

  Cvb0Document fill_matrix(std::span<const Term> terms, std::span<const std::uint32_t> candidates,
                           std::size_t width, Cvb0Scratch& scratch) const {
    const std::size_t cells = terms.size() * width;
    grow_to(scratch.columns, model_.num_topics());
    grow_to(scratch.words, terms.size());
    grow_to(scratch.floats, 3 * width + 2 * cells);
    std::uint16_t* const columns = scratch.columns.data();
    float* const alpha = scratch.floats.data();
    float* const smoothing = alpha + width;
    float* const phi = smoothing + width;
    float* const gamma = phi + cells;
    std::fill(alpha, gamma, 0.0F);

    for (std::uint16_t column = 1; const std::uint32_t topic : candidates) {
      alpha[column] = model_.alpha[topic];
      smoothing[column] = model_.smoothing[topic];
      columns[topic] = column++;
    }
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const WordTopics::Word& word = model_.of(terms[i].word);
      scratch.words[i] = {.weight = static_cast<float>(terms[i].weight), .prior_mass = word.prior_mass};
      float* const row = phi + i * width;
      for (const WordTopics::Entry entry : model_.entries_of(word)) row[columns[entry.topic]] = entry.phi;
      row[0] = 0;
    }
    for (const std::uint32_t topic : candidates) columns[topic] = 0;
    return {std::span(scratch.words).first(terms.size()), width, alpha, smoothing, phi, gamma, gamma + cells};
  }

  WordTopics model_;
  Cvb0Kernel kernel_;
};

}  // namespace

std::size_t cvb0_passes(double tokens) {
  constexpr double growth = 3.2;  // Each time that the length grows by this factor, there is one more pass.
  std::size_t passes = 1;
  for (double length = growth; length <= tokens; length *= growth) ++passes;
  return passes;
}

std::unique_ptr<Inferencer> make_cvb0_inferencer(const TopicModel& model, Simd simd) {
  return std::make_unique<Cvb0Inferencer>(model, simd);
}

}  // namespace adlda
