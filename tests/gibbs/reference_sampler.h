#pragma once

#include <vector>

#include "base/ids.h"
#include "base/random.h"
#include "model/priors.h"

namespace adlda {

/// Collapsed Gibbs sampling as Griffiths and Steyvers (2004) give it: dense, plain and slow. It states what
/// the tuned sampler must do, and the tests hold the two together.
class ReferenceSampler {
 public:
  struct Token {
    std::size_t document;
    WordId word;
    TopicId topic;
  };

  ReferenceSampler(std::vector<Token> tokens, std::size_t num_documents, std::size_t num_words,
                   Priors priors);

  const std::vector<Token>& tokens() const { return tokens_; }
  void sweep(RandomStream& random);

  /// The probability of each topic for one token, given all the others.
  std::vector<double> conditional(std::size_t index);

 private:
  void count(const Token& token, int change);

  std::vector<Token> tokens_;
  Priors priors_;
  std::vector<std::vector<int>> document_topic_counts_;
  std::vector<std::vector<int>> word_topic_counts_;
  std::vector<int> topic_totals_;
};

}  // namespace adlda
