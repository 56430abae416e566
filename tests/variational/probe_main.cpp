// Runs variational updates from a given lambda, for peer_test.py to hold against scikit-learn's.
// In:  K V D alpha beta kappa tau0, lambda by word, then minibatches: their size, and each document's V
// counts. Out: each document's gamma on a line, then lambda by word.
#include <iostream>

#include "variational/online_lda.h"
#include "variational/variational_trainer.h"

int main() {  // NOLINT(bugprone-exception-escape)
  using namespace adlda;
  std::size_t topics = 0;
  std::size_t words = 0;
  double documents = 0;
  double alpha = 0;
  double beta = 0;
  StepSchedule schedule;
  std::cin >> topics >> words >> documents >> alpha >> beta >> schedule.kappa >> schedule.tau0;
  SingleProcess ranks;
  ThreadPool threads(1);
  OnlineLda lda(words, {{std::vector(topics, alpha), beta}, {}, 1, supported_simd().back()}, {1e-8F, 3000},
                {ranks, threads});
  lda.topics().start_from(
      [&](WordId, std::span<float> counts) {
        for (float& count : counts) {
          std::cin >> count;
          count -= static_cast<float>(beta);
        }
      },
      threads);

  std::cout.precision(9);
  const auto print = [](std::span<const float> row) {
    for (const float value : row) std::cout << value << ' ';
    std::cout << '\n';
  };
  for (std::size_t size = 0, update = 1; std::cin >> size; ++update) {
    Minibatch minibatch(1);
    for (; size > 0; --size) {
      std::vector<Term> terms;
      double count = 0;
      for (std::size_t word = 0; word < words && std::cin >> count; ++word) {
        if (count > 0) terms.push_back({word_at(word), count});
      }
      put_terms(minibatch[0], terms);
    }
    lda.update(minibatch, schedule.step(update), documents,
               [&](std::size_t, std::span<const Term>, const DocumentFit& fit) { print(fit.gamma()); });
  }
  std::vector<float> row(padded_topics(topics));
  for (std::size_t word = 0; word < words; ++word) {
    lda.topics().lambda_of(word_at(word), beta, row.data());
    print(std::span(row).first(topics));
  }
}
