// With phi_wk = (n_wk + beta) / (n_k + V beta) fixed, a token's conditional is (n_dk + alpha_k) phi_wk. The
// part with n_dk covers the few topics that the document has, and the part with alpha_k does not change, so
// it is summed beforehand. The estimate averages the conditionals rather than the draws
// (Rao-Blackwellisation), which takes far fewer sweeps for the same noise.
#include "gibbs/gibbs_inferencer.h"

#include "base/random.h"

namespace adlda {
namespace {

/// The model in the form that the draws need. phi_wk = `row_of`(w)[k] + `smoothing`[k].
struct FixedTopics {
  struct Entry {
    std::uint32_t topic;
    float phi;
    float running_prior;  // The sum of alpha_k phi up to here in the word's row.
  };
  static constexpr std::size_t no_row = SIZE_MAX;
  /// For a word in more than one topic of this many, scattering its entries at each visit is too slow.
  static constexpr std::size_t dense_from_one_in = 48;

  explicit FixedTopics(const TopicModel& model) : num_topics(model.num_topics()) {
    std::vector<double> masses;
    double running = 0;
    for (std::size_t k = 0; k < num_topics; ++k) {
      masses.push_back(model.counts.topic_totals()[k] +
                       kernel_prior(model.priors.beta) * static_cast<double>(model.lexicon.size()));
      alpha.push_back(kernel_prior(model.priors.alpha[k]));
      smoothing.push_back(static_cast<float>(kernel_prior(model.priors.beta) / masses[k]));
      running_smoothing.push_back(static_cast<float>(running += double{alpha[k]} * smoothing[k]));
    }
    std::size_t dense_size = 0;
    model.counts.for_each_row([&](WordId, std::span<const TopicCount> row) {
      running = 0;
      for (const TopicCount& cell : row) {
        const std::size_t k = to_index(cell.topic);
        const double phi = cell.count / masses[k];
        entries.push_back({static_cast<std::uint32_t>(k), static_cast<float>(phi),
                           static_cast<float>(running += alpha[k] * phi)});
      }
      starts.push_back(entries.size());
      dense_starts.push_back(row.size() > num_topics / dense_from_one_in
                                 ? std::exchange(dense_size, dense_size + num_topics)
                                 : no_row);
    });
    dense.resize(dense_size);
    for (std::size_t word = 0; word < dense_starts.size(); ++word) {
      if (dense_starts[word] == no_row) continue;
      for (const Entry entry : entries_of(word_at(word))) dense[dense_starts[word] + entry.topic] = entry.phi;
    }
  }

  std::span<const Entry> entries_of(WordId word) const {
    return {entries.data() + starts[to_index(word)], entries.data() + starts[to_index(word) + 1]};
  }

  std::size_t num_topics;
  std::vector<float> alpha;
  std::vector<float> smoothing;
  std::vector<float> running_smoothing;
  std::vector<std::size_t> starts{0};
  std::vector<Entry> entries;
  std::vector<std::size_t> dense_starts;  // Words in many topics also have a dense row.
  std::vector<float> dense;
};

class DocumentChain {
 public:
  DocumentChain(const FixedTopics& model, std::span<const Term> terms, std::uint64_t seed,
                std::span<double> sums)
      : model_(model),
        terms_(terms),
        random_(seed),
        sums_(sums),
        topics_(static_cast<std::size_t>(total_weight(terms))),
        prior_weights_(terms.size()),
        scattered_(model.num_topics),
        present_(std::min(topics_.size(), model.num_topics) + 1) {}

  std::size_t num_tokens() const { return topics_.size(); }

  void restart() {
    std::ranges::fill(topics_, no_topic);
    num_present_ = 0;
  }

  /// Adds each token's conditional to the sums if `averaged`. Rare words go first: they say most about the
  /// topic, and so place the others better.
  void sweep(bool averaged) {
    std::uint32_t* topic = topics_.data();
    for (std::size_t i = terms_.size(); i-- > 0;) {
      const auto entries = model_.entries_of(terms_[i].word);
      const std::size_t dense_start = model_.dense_starts[to_index(terms_[i].word)];
      const bool is_sparse = dense_start == FixedTopics::no_row;
      if (is_sparse) {
        for (const FixedTopics::Entry entry : entries) scattered_[entry.topic] = entry.phi;
      }
      const float* const row = is_sparse ? scattered_.data() : &model_.dense[dense_start];
      for (auto left = static_cast<std::size_t>(terms_[i].weight); left > 0; --left) {
        resample(*topic++, row, entries, averaged ? &prior_weights_[i] : nullptr);
      }
      if (is_sparse) {
        for (const FixedTopics::Entry entry : entries) scattered_[entry.topic] = 0;
      }
    }
  }

  /// Adds the conditionals' prior parts, of which the sweeps kept only the factor for each word.
  void finish(std::size_t num_averaged) {
    double all_words = 0;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      all_words += prior_weights_[i];
      for (const FixedTopics::Entry entry : model_.entries_of(terms_[i].word)) {
        sums_[entry.topic] += prior_weights_[i] * model_.alpha[entry.topic] * entry.phi;
      }
    }
    const double scale = 1 / static_cast<double>(num_averaged);
    for (std::size_t k = 0; k < sums_.size(); ++k)
      sums_[k] = (sums_[k] + all_words * model_.alpha[k] * model_.smoothing[k]) * scale;
  }

 private:
  static constexpr std::uint32_t no_topic = UINT32_MAX;

  /// A topic that the document has.
  struct DocumentTopic {
    std::uint32_t topic;
    std::int32_t count;
    float smoothing;
    float weight;  // In the draw under way.
  };

  void resample(std::uint32_t& topic, const float* row, std::span<const FixedTopics::Entry> entries,
                double* prior_weight) {
    const std::span present(present_.data(), num_present_);
    float document_mass = 0;
    std::size_t own = 0;
    for (std::size_t i = 0; i < present.size(); ++i) {
      const bool is_own = present[i].topic == topic;
      own = is_own ? i : own;
      document_mass += present[i].weight = static_cast<float>(present[i].count - (is_own ? 1 : 0)) *
                                           (row[present[i].topic] + present[i].smoothing);
    }
    const float word_mass = entries.empty() ? 0 : entries.back().running_prior;
    const float total = document_mass + word_mass + model_.running_smoothing.back();
    if (prior_weight != nullptr) {
      const float inverse = 1 / total;
      *prior_weight += inverse;
      for (const DocumentTopic& other : present) sums_[other.topic] += other.weight * inverse;
    }

    float target = random_.uniform_float() * total;
    std::size_t chosen = 0;
    if (target < document_mass) {
      for (std::size_t i = 0; i + 1 < present.size(); ++i)
        chosen += (target -= present[i].weight) >= 0 ? 1 : 0;
    } else {
      chosen = place_of(draw_from_prior(target - document_mass, entries, word_mass));
    }
    ++present_[chosen].count;
    const std::uint32_t before = std::exchange(topic, present_[chosen].topic);
    if (before != no_topic && --present_[own].count == 0) present_[own] = present_[--num_present_];
  }

  std::uint32_t draw_from_prior(float target, std::span<const FixedTopics::Entry> entries,
                                float word_mass) const {
    if (target < word_mass)
      return std::ranges::upper_bound(entries, target, {}, &FixedTopics::Entry::running_prior)->topic;
    const std::vector<float>& running = model_.running_smoothing;
    return static_cast<std::uint32_t>(
        std::upper_bound(running.begin(), running.end() - 1, target - word_mass) - running.begin());
  }

  std::size_t place_of(std::uint32_t topic) {
    for (std::size_t i = 0; i < num_present_; ++i) {
      if (present_[i].topic == topic) return i;
    }
    present_[num_present_] = {topic, 0, model_.smoothing[topic], 0};
    return num_present_++;
  }

  const FixedTopics& model_;
  std::span<const Term> terms_;
  RandomStream random_;
  std::span<double> sums_;
  std::vector<std::uint32_t> topics_;  // By token.
  std::vector<double> prior_weights_;  // By term.
  std::vector<float> scattered_;
  std::vector<DocumentTopic> present_;
  std::size_t num_present_ = 0;
};

class GibbsInferencer final : public Inferencer {
 public:
  GibbsInferencer(const TopicModel& model, InferenceSchedule schedule, std::uint64_t seed)
      : model_(model), schedule_(schedule), seed_(seed) {}

  ExpectedCounts infer(std::span<const Term> terms) const override {
    std::vector<double> topic_counts(model_.num_topics);
    std::vector<Term> whole(terms.begin(), terms.end());
    round_weights(whole);
    if (whole.empty()) {  // All were rounded down; the heaviest word is better than no answer.
      whole.push_back({std::ranges::max_element(terms, {}, &Term::weight)->word, 1});
    }
    DocumentChain chain(model_, whole, combine(seed_, hash_terms(whole)), topic_counts);
    const std::size_t samples = std::max(schedule_.samples, schedule_.min_draws / chain.num_tokens());
    for (std::size_t run = 0; run < schedule_.chains; ++run) {
      chain.restart();
      for (std::size_t sweep = 0; sweep < schedule_.burn_in + samples; ++sweep)
        chain.sweep(sweep >= schedule_.burn_in);
    }
    chain.finish(schedule_.chains * samples);
    return ExpectedCounts::from_dense(topic_counts);
  }

 private:
  FixedTopics model_;
  InferenceSchedule schedule_;
  std::uint64_t seed_;
};

}  // namespace

std::unique_ptr<Inferencer> make_gibbs_inferencer(const TopicModel& model, InferenceSchedule schedule,
                                                  std::uint64_t seed) {
  return std::make_unique<GibbsInferencer>(model, schedule, seed);
}

}  // namespace adlda
