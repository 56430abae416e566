#include "update/update.h"

#include "update/new_topics.h"
#include "update/pruning.h"

namespace adlda {
namespace {

/// Each topic's word prior aims at a mass of at least this times the new text's tokens per topic.
constexpr double anchor_share_of_text = 1;
/// The fraction of alpha that is spread evenly, so that a dormant topic can come back.
constexpr double even_share_of_alpha = 0.5;
constexpr double least_alpha_sum = 0.05;
constexpr double least_lowered_beta = 0.01;
/// A model may grow to this many times the cells that one update brings. Without a cap, a model that forgets
/// little would grow for months.
constexpr std::size_t updates_of_room = 3;

double sum_of(std::span<const double> values) { return std::accumulate(values.begin(), values.end(), 0.0); }

/// Scales each topic of `counts` by its weight, and appends the topics of `added`.
ModelCounts weighted(const ModelCounts& counts, std::span<const double> weights, std::size_t num_topics,
                     const ModelCounts& added = ModelCounts()) {
  ModelCounts result(num_topics);
  result.reserve(counts.num_cells() + added.num_cells());
  std::vector<TopicCount> scaled;
  counts.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    scaled.clear();
    for (const TopicCount& cell : row) {
      if (weights[to_index(cell.topic)] > 0)
        scaled.push_back({cell.topic, cell.count * weights[to_index(cell.topic)]});
    }
    for (const TopicCount& cell : added.of_word(word))
      scaled.push_back({topic_at(counts.num_topics() + to_index(cell.topic)), cell.count});
    result.add_word(scaled);
  });
  return result;
}

/// A stray is a rare word that its topic never had before. Strays collect in the least used topic.
bool is_stray(WordId word, TopicCount cell, const ModelCounts& earlier) {
  return cell.count < 2 && to_index(cell.topic) < earlier.num_topics() && earlier.at(word, cell.topic) == 0;
}

/// Visits the sum of the trainer's counts and the weighted earlier ones. A topic with a weight above `keep`
/// has stopped forgetting, and takes no strays, which would dilute its meaning.
void add_up(const Trainer& trainer, const ModelCounts& earlier, std::span<const double> weights, double keep,
            const RowVisitor& visit) {
  std::vector<TopicCount> sum;
  trainer.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    sum.assign(row.begin(), row.end());
    std::erase_if(sum, [&](TopicCount cell) {
      return is_stray(word, cell, earlier) && weights[to_index(cell.topic)] > keep;
    });
    for (const TopicCount& cell : earlier.of_word(word))
      sum.push_back({cell.topic, weights[to_index(cell.topic)] * cell.count});
    collect_row(sum);
    visit(word, sum);
  });
}

}  // namespace

Update::Update(const TopicModel& earlier, const Corpus& corpus, const UpdateSetup& setup)
    : corpus_(corpus),
      setup_(setup),
      lineage_{earlier.lineage_id(),
               earlier.lineage ? earlier.lineage->updates + 1 : 1,
               {},
               earlier.lineage ? earlier.lineage->history : std::vector<UpdateRecord>()},
      earlier_(earlier.num_topics()),
      earlier_shares_(earlier.topic_shares()),
      own_frequencies_(corpus.lexicon.document_frequencies),
      earlier_tokens_(sum_of(earlier.counts.topic_totals())),
      keep_(setup.keep) {
  earlier_.reserve(earlier.counts.num_cells());
  for (std::size_t word = 0; word < corpus.lexicon.size(); ++word) {
    const auto id = earlier.lexicon.words.find(corpus.lexicon.words[word_at(word)]);
    earlier_.add_word(id ? earlier.counts.of_word(*id) : std::span<const TopicCount>());
    if (id) own_frequencies_[word] -= earlier.lexicon.document_frequencies[to_index(*id)];
  }
  // No more is forgotten than the new text brings.
  if (setup.rules.adapts_keep) keep_ = std::max(keep_, 1 - corpus.totals.tokens / earlier_tokens_);
}

Lineage Update::lineage() const {
  Lineage lineage = lineage_;
  const std::uint64_t text = corpus_.totals.text_hash;
  // A search for new topics has a row for every word, even where it found none and so stored nothing.
  const std::size_t num_rows = setup_.rules.new_topics > 0 ? corpus_.lexicon.size() : found_.num_words();
  const std::uint64_t found = fingerprint_of(corpus_.lexicon.words, [&](const RowVisitor& visit) {
    for (std::size_t word = 0; word < num_rows; ++word) visit(word_at(word), found_.of_word(word_at(word)));
  });
  lineage.history.push_back(
      {combine(setup_.earlier_fingerprint, text, setup_.seed, found), text, earlier_.num_topics()});
  return lineage;
}

// The word prior and the warm start are each a copy of the earlier counts. The model is held twice while it
// is pruned. A variational trainer can fill every cell of the new text's words.
std::uint64_t Update::memory_needed(bool has_whole_counts) const {
  const std::size_t num_topics = earlier_.num_topics() + setup_.rules.new_topics;
  std::uint64_t cells = 0;
  earlier_.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    const std::uint64_t documents = own_frequencies_[to_index(word)];
    cells += std::min(num_topics, row.size() + (has_whole_counts || documents == 0 ? documents : num_topics));
  });
  return 2 * earlier_.num_cells() * sizeof(TopicCount) + cells * 2 * sizeof(TopicCount);
}

double Update::beta_from(double earlier) const {
  const double average =
      (keep_ * earlier_tokens_ + corpus_.totals.tokens) / static_cast<double>(earlier_.num_topics());
  return std::min(earlier, std::max(least_lowered_beta, setup_.rules.most_smoothing * average /
                                                            static_cast<double>(corpus_.lexicon.size())));
}

void Update::inherit_priors(const Priors& earlier, TrainerSetup& setup) const {
  // Beta is only one part of each word's prior, so it cannot be learned here.
  if (std::exchange(setup.learned.beta, false)) setup.priors.beta = beta_from(earlier.beta);
  if (!setup.learned.alpha) return;
  setup.priors.alpha = earlier.alpha;
  if (setup_.rules.relearns_alpha) return;
  // If alpha were relearned from its last value in every update, small topics would die out for good.
  setup.learned.alpha = false;
  const double sum = std::max(earlier.alpha_sum(), least_alpha_sum);
  const double even = even_share_of_alpha / static_cast<double>(earlier.num_topics());
  for (std::size_t k = 0; k < earlier.num_topics(); ++k)
    setup.priors.alpha[k] =
        std::min(max_prior, sum * (even + (1 - even_share_of_alpha) * earlier_shares_[k]));
}

std::vector<double> Update::anchor_weights() const {
  const double anchor = std::max(keep_ * earlier_tokens_,
                                 std::min(1.0, 2 * keep_) * anchor_share_of_text * corpus_.totals.tokens) /
                        static_cast<double>(earlier_.num_topics());
  const double most = setup_.rules.max_anchor_weight * std::max(1.0, corpus_.totals.tokens / earlier_tokens_);
  std::vector<double> weights;
  for (const double total : earlier_.topic_totals())
    weights.push_back(total > 0 ? std::max(keep_, std::min(most, anchor / total)) : 0);
  return weights;
}

void Update::add_new_topics(TrainerSetup& setup, MergeMethod method, Workers workers) {
  if (setup_.rules.new_topics == 0) return;
  std::vector<double> weights = anchor_weights();
  // The prior must be so strong that even an event that fills much of the text cannot take over an old topic.
  for (std::size_t k = 0; k < weights.size(); ++k)
    weights[k] =
        std::max({weights[k], 1.0, corpus_.totals.tokens / 2 / std::max(1.0, earlier_.topic_totals()[k])});
  found_ = find_new_topics(
      {corpus_, own_frequencies_, earlier_, weighted(earlier_, weights, earlier_.num_topics()), setup},
      setup_.rules.new_topics, method, workers);
  std::vector<double>& alpha = setup.priors.alpha;
  const double mean = setup_.given_alpha > 0 ? setup_.given_alpha
                                             : setup.priors.alpha_sum() / static_cast<double>(alpha.size());
  alpha.resize(alpha.size() + found_.num_topics(), mean);
}

void Update::save(Bytes& out) const {
  put_varint(out, found_.num_topics());
  found_.for_each_row([&](WordId, std::span<const TopicCount> row) { put_row(out, row); });
}

void Update::restore(std::string_view saved) {
  ByteReader in(saved);
  found_ = ModelCounts(in.below(max_topics));
  append_rows(in, found_);
}

void Update::guide(TrainerSetup& setup) {
  std::vector<double> weights = anchor_weights();
  word_prior_ = weighted(earlier_, weights, setup.priors.num_topics(), found_);
  // Initialization uses the earlier counts in full, whatever `keep` is, so that topics keep their numbers.
  for (double& weight : weights) weight = std::max(weight, 1.0);
  warm_start_ = weighted(earlier_, weights, setup.priors.num_topics(), found_);
  setup.word_prior = {&word_prior_, 1};
  setup.warm_start = {&warm_start_, 1};
}

void Update::for_each_row(const Trainer& trainer, const RowVisitor& visit) const {
  add_up(trainer, earlier_, std::vector(earlier_.num_topics(), keep_), keep_, visit);
}

std::vector<double> Update::carried_weights(std::span<const double> latest_tokens) const {
  std::vector<double> weights(earlier_.num_topics(), keep_);
  const double average =
      (keep_ * earlier_tokens_ + corpus_.totals.tokens) / static_cast<double>(latest_tokens.size());
  const double least = std::min(1.0, 2 * keep_) * setup_.rules.least_share_of_average * average;
  for (std::size_t k = 0; k < weights.size(); ++k) {
    const double total = earlier_.topic_totals()[k];
    if (total > 0) weights[k] = std::max(keep_, std::min(1.0, (least - latest_tokens[k]) / total));
  }
  return weights;
}

TopicModel Update::finish(TopicModel head, const Trainer& trainer) const {
  std::vector<double>& latest_tokens = head.lineage.emplace(lineage()).latest_tokens;
  latest_tokens.resize(head.num_topics());
  std::size_t own_cells = 0;
  trainer.for_each_row([&](WordId word, std::span<const TopicCount> row) {
    for (const TopicCount& cell : row) {
      latest_tokens[to_index(cell.topic)] += is_stray(word, cell, earlier_) ? 0 : cell.count;
      own_cells += cell.count >= min_kept_count ? 1 : 0;
    }
  });
  const std::vector<double> weights = carried_weights(latest_tokens);
  std::size_t num_cells = 0;  // Counted first, since growing would hold the cells up to three times.
  add_up(trainer, earlier_, weights, keep_,
         [&](WordId, std::span<const TopicCount> row) { num_cells += row.size(); });
  head.counts.reserve(num_cells);
  add_up(trainer, earlier_, weights, keep_,
         [&](WordId, std::span<const TopicCount> row) { head.counts.add_word(row); });
  if (!setup_.rules.prunes) return head;
  return prune_counts(std::move(head), setup_.rules.adapts_keep
                                           ? std::max(earlier_.num_cells(), updates_of_room * own_cells)
                                           : SIZE_MAX);
}

}  // namespace adlda
