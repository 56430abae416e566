#include "variational/topic_parameters.h"

#include "variational/document_fit.h"

namespace adlda {

void for_each_run(ThreadPool& threads, std::size_t count,
                  const std::function<void(std::size_t, std::size_t, std::size_t)>& task) {
  threads.for_each(divide_up(count, run_length), [&](std::size_t run, std::size_t) {
    task(run * run_length, std::min(count, (run + 1) * run_length), run);
  });
}

TopicParameters::TopicParameters(std::size_t num_words, std::size_t num_topics, WeightedCounts word_prior)
    : num_words_(num_words),
      num_topics_(num_topics),
      word_prior_(word_prior),
      unscaled_(num_words * num_topics),
      totals_(num_topics) {}

void TopicParameters::start_from(const StartingCounts& start, ThreadPool& threads) {
  for_each_run(threads, num_words_, [&](std::size_t first, std::size_t end, std::size_t) {
    for (std::size_t word = first; word < end; ++word) start(word_at(word), row_of(word_at(word)));
  });
  std::ranges::fill(totals_, 0);
  for (std::size_t word = 0; word < num_words_; ++word) {
    const std::span<const float> row = row_of(word_at(word));
    for (std::size_t k = 0; k < num_topics_; ++k) totals_[k] += row[k];
  }
}

void TopicParameters::lambda_of(WordId word, double beta, float* row) const {
  const float prior = kernel_prior(beta);
  const auto scale = static_cast<float>(scale_);
  const std::span<const float> counts = row_of(word);
  for (std::size_t k = 0; k < counts.size(); ++k) row[k] = prior + scale * counts[k];
  std::fill(row + num_topics_, row + padded_topics(num_topics_), 1.0F);
  word_prior_.for_each_cell(word, [&](std::size_t k, double count) { row[k] += static_cast<float>(count); });
}

std::vector<double> TopicParameters::lambda_totals(double beta) const {
  std::vector<double> totals = totals_;
  for (std::size_t k = 0; k < num_topics_; ++k)
    totals[k] += double{kernel_prior(beta)} * static_cast<double>(num_words_) + word_prior_.total(k);
  return totals;
}

void TopicParameters::blend(double step, std::span<const WordId> words, const double* statistics,
                            double factor, ThreadPool& threads) {
  scale_ *= 1 - step;
  for (double& total : totals_) total *= 1 - step;
  if (scale_ < 1e-15) {  // Before the unscaled counts outgrow a float.
    const auto scale = static_cast<float>(std::exchange(scale_, 1));
    for (float& count : unscaled_) count = count * scale > 1e-15F ? count * scale : 0;
  }
  const std::size_t stride = padded_topics(num_topics_);
  const double gain = step * factor / scale_;
  std::vector<double> added(divide_up(words.size(), run_length) * stride);
  for_each_run(threads, words.size(), [&](std::size_t first, std::size_t end, std::size_t run) {
    double* const sums = &added[run * stride];
    for (std::size_t i = first; i < end; ++i) {
      const std::span<float> row = row_of(words[i]);
      const double* const found = statistics + i * stride;
      for (std::size_t k = 0; k < row.size(); ++k) {
        row[k] += static_cast<float>(gain * found[k]);
        sums[k] += found[k];
      }
    }
  });
  for (std::size_t first = 0; first < added.size(); first += stride) {
    for (std::size_t k = 0; k < num_topics_; ++k) totals_[k] += step * factor * added[first + k];
  }
}

double TopicParameters::bound(double beta, ThreadPool& threads) const {
  std::vector<double> by_run(divide_up(num_words_, run_length));
  for_each_run(threads, num_words_, [&](std::size_t first, std::size_t end, std::size_t run) {
    std::vector<double> priors(num_topics_);
    double sum = 0;
    for (std::size_t word = first; word < end; ++word) {
      std::ranges::fill(priors, kernel_prior(beta));
      word_prior_.for_each_cell(word_at(word), [&](std::size_t k, double count) { priors[k] += count; });
      const std::span<const float> row = row_of(word_at(word));
      for (std::size_t k = 0; k < num_topics_; ++k) sum += dirichlet_term(priors[k], scale_ * row[k]);
    }
    by_run[run] = sum;
  });
  double sum = std::accumulate(by_run.begin(), by_run.end(), 0.0);
  for (std::size_t k = 0; k < num_topics_; ++k) {
    sum -= dirichlet_term(double{kernel_prior(beta)} * static_cast<double>(num_words_) + word_prior_.total(k),
                          totals_[k]);
  }
  return sum;
}

void TopicParameters::for_each_row(double beta, const RowVisitor& visit) const {
  const auto least = static_cast<float>(1e-4 * kernel_prior(beta) / scale_);
  std::vector<TopicCount> cells;
  for (std::size_t word = 0; word < num_words_; ++word) {
    cells.clear();
    const std::span<const float> row = row_of(word_at(word));
    for (std::size_t k = 0; k < num_topics_; ++k) {
      if (row[k] > least) cells.push_back({topic_at(k), static_cast<float>(scale_ * row[k])});
    }
    visit(word_at(word), cells);
  }
}

void TopicParameters::save(const std::function<void(const Bytes&)>& write) const {
  Bytes piece;
  put_fixed(piece, scale_);
  put_array(piece, totals_);
  write(piece);
  constexpr std::size_t piece_size = 1 << 20;
  for (std::size_t first = 0; first < unscaled_.size(); first += piece_size) {
    piece.assign(reinterpret_cast<const char*>(&unscaled_[first]),
                 std::min(piece_size, unscaled_.size() - first) * sizeof(float));
    write(piece);
  }
}

void TopicParameters::restore(const std::function<Bytes()>& read) {
  const Bytes head = read();
  ByteReader in(head);
  scale_ = in.fixed<double>();
  totals_ = in.array<double>();
  if (totals_.size() != num_topics_) throw MalformedBytes();
  std::span left(reinterpret_cast<char*>(unscaled_.data()), unscaled_.size() * sizeof(float));
  while (!left.empty()) left = left.subspan(read().copy(left.data(), left.size()));
}

}  // namespace adlda
