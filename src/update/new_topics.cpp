#include "update/new_topics.h"

#include <cmath>

#include "gibbs/chain.h"
#include "model/top_words.h"
#include "model/topic_similarity.h"

namespace adlda {
namespace {

/// A trial run has spare topics beside the earlier ones: as many as may be added, and these to absorb noise.
constexpr std::size_t extra_spares = 5;
constexpr std::uint64_t trial_sweeps = 80;
constexpr std::uint64_t max_trial_documents = 200'000;
/// A spare topic is judged by this many of its top words.
constexpr std::size_t judged_words = 10;
/// A word surges if its rate has grown by the first factor. At the second, it alone ties a post to an event.
constexpr double least_surge = 3;
constexpr double least_marking_surge = 10;
/// The least log-likelihood ratio of one surging word, and of a spare topic's together. A spare topic that
/// holds only noise scores 5 to 15.
constexpr double least_evidence_of_word = 5;
constexpr double least_evidence = 40;
/// An event with a larger Bhattacharyya coefficient with an earlier topic is not new.
constexpr double max_bhattacharyya = 0.55;

/// The spare topics' counts, and each word's tokens in the trial's sample.
struct Trial {
  ModelCounts counts;
  std::vector<double> word_tokens;
};

std::vector<Documents> trial_sample(const NewText& text, Workers workers) {
  const Corpus& corpus = text.corpus;
  std::vector<Documents> sample(corpus.shards.size());
  workers.threads.for_each(sample.size(), [&](std::size_t local, std::size_t) {
    corpus.shards[local].for_each([&](std::size_t index, const std::vector<Term>& terms) {
      if (combine(text.setup.seed, corpus.sharding.document_at(local, index)) % corpus.totals.documents <
          max_trial_documents)
        sample[local].add(terms);
    });
  });
  return sample;
}

Trial run_trial(const NewText& text, std::span<const Documents> sample, std::size_t num_topics,
                MergeMethod method, Workers workers) {
  const Corpus& corpus = text.corpus;
  const std::size_t num_earlier = text.anchors.num_topics();
  ModelCounts prior(num_topics);
  text.anchors.for_each_row([&](WordId, std::span<const TopicCount> row) { prior.add_word(row); });
  TrainerSetup setup = text.setup;
  setup.priors.alpha.resize(num_topics, setup.priors.alpha_sum() / static_cast<double>(num_earlier));
  setup.word_prior = {&prior, 1};
  Chain chain(sample, corpus.sharding, {corpus.lexicon.size(), num_topics}, method, workers);
  for (std::uint64_t sweep = 0; sweep < trial_sweeps; ++sweep) {
    stop_if_requested(workers, "while looking for new topics");
    chain.sweep(setup, combine(setup.seed, num_topics, sweep));
  }

  Trial trial{ModelCounts(num_topics - num_earlier), {}};
  std::vector<TopicCount> spares;
  chain.counts().for_each_row([&](WordId, std::span<const TopicCount> row) {
    spares.clear();
    double& tokens = trial.word_tokens.emplace_back();
    for (const TopicCount& cell : row) {
      tokens += cell.count;
      if (to_index(cell.topic) >= num_earlier)
        spares.push_back({topic_at(to_index(cell.topic) - num_earlier), cell.count});
    }
    trial.counts.add_word(spares);
  });
  return trial;
}

struct Surge {
  WordId word;
  double evidence;  // The spare's share of the log-likelihood ratio of two rates against one (Dunning, 1993).
  bool marks_alone;
};

/// The top words of a spare topic that surge. Document frequencies are used in place of token counts, so that
/// one post that repeats a word does not look like an event.
std::vector<Surge> surges_of(TopicId spare, std::span<const WordId> leading, const Trial& trial,
                             const NewText& text) {
  const std::span<const double> totals = text.earlier.topic_totals();
  const double all_before = std::accumulate(totals.begin(), totals.end(), 0.0);
  const double all_now = text.corpus.totals.tokens;
  std::vector<Surge> surges;
  for (const WordId word : leading) {
    const auto now = static_cast<double>(text.own_frequencies[to_index(word)]);
    double before = 0;
    for (const TopicCount& cell : text.earlier.of_word(word)) before += cell.count;
    const double usual = before / all_before * all_now;
    const double rate = (now + before) / (all_now + all_before);
    const auto term = [&](double count, double all) {
      return count > 0 ? count * std::log(count / (rate * all)) : 0;
    };
    const double evidence = (term(now, all_now) + term(before, all_before)) * trial.counts.at(word, spare) /
                            std::max(1.0, trial.word_tokens[to_index(word)]);
    if (now >= least_surge * usual && evidence >= least_evidence_of_word)
      surges.push_back({word, evidence, now >= least_marking_surge * usual});
  }
  return surges;
}

double evidence_of(const std::vector<Surge>& surges) {
  return std::accumulate(surges.begin(), surges.end(), 0.0,
                         [](double sum, const Surge& surge) { return sum + surge.evidence; });
}

/// Groups the spare topics into events, the strongest first. An event is a list of surging words, and a spare
/// topic joins one that already has its strongest word.
std::vector<std::vector<Surge>> events_among(std::vector<std::vector<Surge>> spares) {
  std::ranges::stable_sort(spares, std::greater{}, evidence_of);
  std::vector<std::vector<Surge>> events;
  for (const std::vector<Surge>& spare : spares) {
    if (spare.empty()) continue;
    const WordId strongest = std::ranges::max(spare, {}, &Surge::evidence).word;
    const auto same = std::ranges::find_if(events, [&](const std::vector<Surge>& event) {
      return std::ranges::count(event, strongest, &Surge::word) > 0;
    });
    std::vector<Surge>& event = same != events.end() ? *same : events.emplace_back();
    for (const Surge& surge : spare) {
      const auto known = std::ranges::find(event, surge.word, &Surge::word);
      known != event.end() ? void(known->evidence += surge.evidence) : event.push_back(surge);
    }
  }
  std::erase_if(events, [](const std::vector<Surge>& event) { return evidence_of(event) < least_evidence; });
  return events;
}

/// Collective. The word counts of the documents that have the event's words and are not yet `taken`. The
/// spare topic's own counts would not do: they include noise, and cover only part of those documents.
std::vector<std::int64_t> tokens_of_event(const std::vector<Surge>& event, std::span<const Documents> sample,
                                          std::vector<std::vector<bool>>& taken, std::size_t num_words,
                                          Communicator& ranks) {
  std::vector<std::int64_t> tokens(num_words);
  std::vector<int> marks(num_words);
  for (const Surge& surge : event) marks[to_index(surge.word)] = surge.marks_alone ? 2 : 1;
  for (std::size_t local = 0; local < sample.size(); ++local) {
    sample[local].for_each([&](std::size_t index, std::vector<Term>& terms) {
      int marked = 0;
      for (const Term& term : terms) marked += marks[to_index(term.word)];
      if (marked < 2 || taken[local][index]) return;
      taken[local][index] = true;
      round_weights(terms);
      for (const Term& term : terms) tokens[to_index(term.word)] += static_cast<std::int64_t>(term.weight);
    });
  }
  ranks.allreduce_sum(tokens);
  return tokens;
}

}  // namespace

ModelCounts find_new_topics(const NewText& text, std::size_t most, MergeMethod method, Workers workers) {
  const Vocabulary& words = text.corpus.lexicon.words;
  const std::vector<Documents> sample = trial_sample(text, workers);
  const Trial trial = run_trial(
      text, sample, std::min(max_topics, text.earlier.num_topics() + most + extra_spares), method, workers);
  const TopWords top = find_top_words(trial.counts.rows(), words, trial.counts.num_topics(), judged_words);
  std::vector<std::vector<Surge>> spares(top.size());
  for (std::size_t spare = 0; spare < top.size(); ++spare)
    spares[spare] = surges_of(topic_at(spare), top[spare], trial, text);

  std::vector<std::vector<bool>> taken;
  taken.reserve(sample.size());
  for (const Documents& shard : sample) taken.emplace_back(shard.size());
  std::vector<std::vector<TopicCount>> rows(words.size());
  std::size_t num_found = 0;
  for (const std::vector<Surge>& event : events_among(std::move(spares))) {
    if (num_found == most) break;
    const std::vector<std::int64_t> tokens =
        tokens_of_event(event, sample, taken, words.size(), workers.ranks);
    // Skip it if a stronger event has taken most of its posts.
    const WordId strongest = std::ranges::max(event, {}, &Surge::evidence).word;
    if (2 * static_cast<double>(tokens[to_index(strongest)]) < trial.word_tokens[to_index(strongest)])
      continue;
    if (largest_bhattacharyya(tokens, text.earlier) > max_bhattacharyya) continue;
    for (std::size_t word = 0; word < words.size(); ++word) {
      if (tokens[word] > 0) rows[word].push_back({topic_at(num_found), static_cast<double>(tokens[word])});
    }
    ++num_found;
  }
  ModelCounts found(num_found);
  for (const std::vector<TopicCount>& row : rows) found.add_word(row);
  return found;
}

}  // namespace adlda
