#include "variational/online_lda.h"

#include <cmath>

#include "base/special_functions.h"
#include "base/stopwatch.h"
#include "variational/newton.h"

namespace adlda {
namespace {

template <class Visit>
void for_each_document(const Bytes& part, Visit visit) {
  std::vector<Term> terms;
  for (ByteReader in(part); !in.done();) {
    terms.clear();
    append_terms(in, terms);
    visit(terms);
  }
}

/// The smallest power of two in whose multiples a sum up to `largest` stays exact in a double.
double unit_for(double largest) { return std::ldexp(1.0, std::ilogb(largest + 1) - 50); }

/// Grows a table without `resize`'s copying and doubling, since these tables are most of the memory.
template <class T>
void make_room(AlignedVector<T>& table, std::size_t size) {
  if (table.size() >= size) return;
  const std::size_t spare = table.empty() ? 0 : size / 16;
  table = AlignedVector<T>();
  table.resize(size + spare);
}

}  // namespace

OnlineLda::OnlineLda(std::size_t num_words, const TrainerSetup& setup, EStepRule rule, Workers workers)
    : priors_(setup.priors),
      learned_(setup.learned),
      kernels_(vector_kernels(setup.simd)),
      rule_(rule),
      workers_(workers),
      stride_(padded_topics(priors_.num_topics())),
      topics_(num_words, priors_.num_topics(), setup.word_prior),
      rows_(num_words, unlisted),
      statistics_(workers.threads.size()) {
  // An earlier model's alpha may be lower, and its logarithms would overflow their sums.
  for (double& alpha : priors_.alpha) alpha = learned_.alpha ? std::max(alpha, min_learned_prior) : alpha;
}

double OnlineLda::update(const Minibatch& minibatch, double step, double corpus_documents,
                         const FitVisitor& visit) {
  Totals totals = list_words(minibatch);
  Stopwatch clock;
  share_words(totals);
  double merge_seconds = clock.lap();
  compute_word_rows();

  const double count_unit = unit_for(static_cast<double>(totals.weight));
  const double log_unit = unit_for(static_cast<double>(totals.documents) / min_learned_prior);
  workers_.threads.for_each(statistics_.size(), [&](std::size_t worker, std::size_t) {
    make_room(statistics_[worker].word_topics, words_.size() * stride_);
    std::fill_n(statistics_[worker].word_topics.begin(), words_.size() * stride_, 0.0);
    statistics_[worker].log_shares.assign(priors_.num_topics(), 0);
  });
  fit_documents(
      minibatch, [&](std::size_t part, std::size_t worker, std::span<const Term> terms, DocumentFit& fit) {
        Statistics& sums = statistics_[worker];
        for (std::size_t i = 0; i < terms.size(); ++i)
          fit.add_term_counts(i, count_unit, &sums.word_topics[rows_[to_index(terms[i].word)] * stride_]);
        if (learned_.alpha && !terms.empty()) fit.add_log_shares(log_unit, sums.log_shares);
        if (visit) visit(part, terms, fit);
      });

  clock.lap();
  merge_statistics();
  if (learned_.alpha && totals.with_words > 0)
    learn_alpha(step, static_cast<double>(totals.with_words), log_unit);
  merge_seconds += clock.lap();
  topics_.blend(step, words_, statistics_[0].word_topics.data(),
                count_unit * corpus_documents / static_cast<double>(totals.documents), workers_.threads);
  return merge_seconds;
}

void OnlineLda::fit(const Minibatch& minibatch, const FitVisitor& visit) {
  list_words(minibatch);
  compute_word_rows();
  fit_documents(minibatch, [&](std::size_t part, std::size_t, std::span<const Term> terms, DocumentFit& fit) {
    visit(part, terms, fit);
  });
}

std::function<void(std::span<const Term>, std::span<double>)> OnlineLda::fitter() const {
  return [this, scales = word_scales()](std::span<const Term> terms, std::span<double> topic_counts) {
    AlignedVector<float> rows(terms.size() * stride_);
    for (std::size_t i = 0; i < terms.size(); ++i)
      compute_word_row(terms[i].word, scales.data(), &rows[i * stride_]);
    DocumentFit fit(kernels_, rule_, priors_);
    fit.fit(terms, [&](std::size_t i) { return &rows[i * stride_]; });
    fit.add_topic_counts(topic_counts);
  };
}

OnlineLda::Totals OnlineLda::list_words(const Minibatch& minibatch) {
  for (const WordId word : words_) rows_[to_index(word)] = unlisted;
  words_.clear();
  Totals totals;
  for (const Bytes& part : minibatch) {
    for_each_document(part, [&](const std::vector<Term>& terms) {
      for (const Term& term : terms) {
        if (std::exchange(rows_[to_index(term.word)], 0) == unlisted) words_.push_back(term.word);
      }
      totals = {totals.documents + 1, totals.with_words + (terms.empty() ? 0 : 1),
                totals.weight + 1 + static_cast<std::int64_t>(total_weight(terms))};
    });
  }
  return totals;
}

void OnlineLda::share_words(Totals& totals) {
  if (workers_.ranks.size() == 1) return;
  Bytes mine;
  put_fixed(mine, std::exchange(totals, {}));
  put_array(mine, words_);
  for (const Bytes& theirs : workers_.ranks.all_gather(mine)) {
    ByteReader in(theirs);
    const auto part = in.fixed<Totals>();
    totals = {totals.documents + part.documents, totals.with_words + part.with_words,
              totals.weight + part.weight};
    for (const WordId word : in.array<WordId>()) {
      if (std::exchange(rows_[to_index(word)], 0) == unlisted) words_.push_back(word);
    }
  }
}

AlignedVector<float> OnlineLda::word_scales() const {
  AlignedVector<float> scales(stride_);
  std::ranges::transform(topics_.lambda_totals(priors_.beta), scales.begin(), word_scale);
  return scales;
}

// exp(E[ln beta_wk]) = exp(digamma(lambda_wk) - digamma(the sum of lambda_k))
void OnlineLda::compute_word_row(WordId word, const float* scales, float* values) const {
  topics_.lambda_of(word, priors_.beta, values);
  kernels_.exp_digamma(values, scales, rule_.floor, values, stride_);
}

void OnlineLda::compute_word_rows() {
  std::ranges::sort(words_);
  const AlignedVector<float> scales = word_scales();
  make_room(word_rows_, words_.size() * stride_);
  for_each_run(workers_.threads, words_.size(), [&](std::size_t first, std::size_t end, std::size_t) {
    for (std::size_t row = first; row < end; ++row) {
      rows_[to_index(words_[row])] = static_cast<std::uint32_t>(row);
      compute_word_row(words_[row], scales.data(), &word_rows_[row * stride_]);
    }
  });
}

void OnlineLda::fit_documents(const Minibatch& minibatch,
                              const std::function<void(std::size_t part, std::size_t worker,
                                                       std::span<const Term>, DocumentFit&)>& use) {
  workers_.threads.for_each(minibatch.size(), [&](std::size_t part, std::size_t worker) {
    DocumentFit fit(kernels_, rule_, priors_);
    for_each_document(minibatch[part], [&](const std::vector<Term>& terms) {
      fit.fit(terms, [&](std::size_t i) { return &word_rows_[rows_[to_index(terms[i].word)] * stride_]; });
      use(part, worker, terms, fit);
    });
  });
}

/// Leaves the sums of all threads and ranks in the first thread's.
void OnlineLda::merge_statistics() {
  Statistics& merged = statistics_[0];
  for (const Statistics& other : std::span(statistics_).subspan(1)) {
    for_each_run(workers_.threads, words_.size(), [&](std::size_t first, std::size_t end, std::size_t) {
      for (std::size_t i = first * stride_; i < end * stride_; ++i)
        merged.word_topics[i] += other.word_topics[i];
    });
    std::ranges::transform(merged.log_shares, other.log_shares, merged.log_shares.begin(), std::plus{});
  }
  if (workers_.ranks.size() == 1) return;
  if (learned_.alpha) workers_.ranks.allreduce_sum(merged.log_shares);
  std::vector<std::int64_t> piece;
  for (std::span left(merged.word_topics.data(), words_.size() * stride_); !left.empty();
       left = left.subspan(piece.size())) {
    piece.assign(left.begin(), left.begin() + std::min<std::ptrdiff_t>(std::ssize(left), 1 << 18));
    workers_.ranks.allreduce_sum(piece);
    std::ranges::copy(piece, left.begin());
  }
}

void OnlineLda::learn_alpha(double step, double documents, double unit) {
  Bytes message;
  if (workers_.ranks.is_root()) {
    std::vector<double> mean_logs;
    for (const std::int64_t sum : statistics_[0].log_shares)
      mean_logs.push_back(static_cast<double>(sum) * unit / documents);
    std::vector<double> alpha = fit_dirichlet(mean_logs, priors_.alpha);
    for (std::size_t k = 0; k < alpha.size(); ++k) alpha[k] = step * alpha[k] + (1 - step) * priors_.alpha[k];
    put_array(message, alpha);
  }
  workers_.ranks.broadcast(message);
  priors_.alpha = ByteReader(message).array<double>();
}

void OnlineLda::learn_beta() {
  const std::size_t num_words = topics_.num_words();
  const std::size_t num_topics = priors_.num_topics();
  std::vector<double> by_run(divide_up(num_words, run_length));
  for_each_run(workers_.threads, num_words, [&](std::size_t first, std::size_t end, std::size_t run) {
    AlignedVector<float> row(stride_);
    for (std::size_t word = first; word < end; ++word) {
      topics_.lambda_of(word_at(word), priors_.beta, row.data());
      kernels_.digamma(row.data(), row.data(), stride_);
      by_run[run] += std::accumulate(row.data(), row.data() + num_topics, 0.0);
    }
  });
  double mean_log = std::accumulate(by_run.begin(), by_run.end(), 0.0) / static_cast<double>(num_words);
  for (const double total : topics_.lambda_totals(priors_.beta)) mean_log -= digamma(total);
  priors_.beta = broadcast_value(
      workers_.ranks,
      fit_symmetric_dirichlet(mean_log / static_cast<double>(num_topics), num_words, priors_.beta));
}

}  // namespace adlda
