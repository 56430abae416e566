#include "gibbs/init/init_plan.h"

#include <bit>
#include <cmath>

namespace adlda {
namespace {

// The constants below are empirical. They were chosen by held-out perplexity and NPMI on corpora of posts,
// news and papers, with 50 to 10,000 topics.

/// A stage is skipped if its sample has fewer tokens per topic than this.
constexpr double min_tokens_per_topic = 250;

double tokens_per_topic(const CorpusTotals& corpus, std::size_t num_topics) {
  return corpus.tokens / static_cast<double>(num_topics);
}

/// Whether raised priors and split-merge moves make topics form sooner. A small corpus has too little
/// evidence to outweigh the priors, and the topics of long documents share too many words for either to help.
bool suits_raised_priors(const CorpusTotals& corpus, std::size_t num_topics) {
  constexpr double min_tokens = 1e6;
  constexpr double max_mean_length = 256;
  const double mean_length = corpus.tokens / static_cast<double>(corpus.documents - corpus.empty_documents);
  return corpus.tokens >= min_tokens && mean_length <= max_mean_length &&
         tokens_per_topic(corpus, num_topics) >= 4 * min_tokens_per_topic;
}

/// Returns M, the largest power of two such that one document in M is enough for split-merge moves.
std::uint64_t split_merge_one_in(const CorpusTotals& corpus, std::size_t num_topics) {
  constexpr double enough_tokens = 800'000;
  constexpr double enough_per_topic = 16'000;
  const double most =
      std::min(corpus.tokens / enough_tokens, tokens_per_topic(corpus, num_topics) / enough_per_topic);
  return std::bit_floor(static_cast<std::uint64_t>(std::max(most, 1.0)));
}

/// Topics form on two small samples. Split-merge moves then improve them on one document in `one_in`, and the
/// sample doubles from there up to half of the corpus. The last stage learns the priors.
std::vector<Stage> deep_stages(double tokens, std::uint64_t one_in) {
  constexpr std::uint64_t max_stage_sweeps = 75;
  // The sweeps of a smaller corpus are cheap, so it gets more of them.
  const auto forming_sweeps = static_cast<std::uint64_t>(20 * std::clamp(std::sqrt(1e7 / tokens), 1.0, 2.5));
  std::vector<Stage> stages{
      {.one_in = 4 * one_in, .sweeps = 2 * forming_sweeps},
      {.one_in = 2 * one_in, .sweeps = forming_sweeps},
      {.one_in = one_in, .sweeps = std::min(21 * one_in, max_stage_sweeps), .splits_and_merges = true}};
  for (std::uint64_t next = one_in / 2; next > 1; next /= 2)
    stages.push_back({.one_in = next,
                      .sweeps = std::min(10 * next, max_stage_sweeps),
                      .splits_and_merges = next == one_in / 2});
  stages.back().learns_priors = true;
  return stages;
}

// In the next three, `mean_count` is the number of tokens for each word and topic. Beta divided by it is the
// weight of a topic's V beta pseudo-counts beside an average topic's tokens.

/// With a large beta, a word can easily enter a topic that does not have it yet, so topics form in far fewer
/// sweeps.
double raised_beta(double mean_count) { return 0.15 * std::sqrt(std::min(mean_count, 1.0)); }

/// A topic whose pseudo-counts outweigh its tokens loses more tokens, gets a smaller alpha, and dies. The
/// more topics there are, the further the smallest fall below the average, so the weight that is safe
/// shrinks.
double max_safe_beta(double mean_count) {
  const double safe_weight = 0.73 * std::pow(mean_count, 0.25);
  return safe_weight * mean_count;
}

/// In a small corpus, topics that form while the pseudo-counts are comparable to their tokens remain less
/// coherent for the rest of training.
double lowered_beta(double mean_count, double beta) { return std::min(0.25 * mean_count, beta); }

}  // namespace

bool has_deep_init(const CorpusTotals& corpus, const TrainerSetup& setup) {
  return setup.has_free_topics && setup.learned.alpha &&
         suits_raised_priors(corpus, setup.priors.num_topics());
}

double split_merge_share(const CorpusTotals& corpus, std::size_t num_topics) {
  if (!suits_raised_priors(corpus, num_topics)) return 0;
  const std::uint64_t one_in = split_merge_one_in(corpus, num_topics);
  // The moves continue in the next stage, whose sample is twice as large, unless that sample would be the
  // whole corpus.
  return (one_in > 2 ? 2 : 1) / static_cast<double>(one_in);
}

InitPlan plan_initialization(const CorpusTotals& corpus, std::size_t num_words, const TrainerSetup& setup) {
  const Priors& priors = setup.priors;
  const std::size_t num_topics = priors.num_topics();
  if (setup.warm_start)
    return {.stages = {{.one_in = 1, .sweeps = 5, .beta = priors.beta}}, .alpha = priors.alpha};

  // Without split-merge moves, a raised beta would distort any prior that is learned afterwards.
  const bool is_deep = has_deep_init(corpus, setup);
  const bool raises_beta = is_deep || (setup.has_free_topics && !setup.learned.alpha && !setup.learned.beta &&
                                       suits_raised_priors(corpus, num_topics));
  InitPlan plan{.stages = {{.one_in = 4, .sweeps = 40}, {.one_in = 2, .sweeps = 10}},
                .alpha = priors.alpha,
                .schedule = {.interval = 3, .merge_fraction = 0.2}};
  if (is_deep) {
    plan.stages = deep_stages(corpus.tokens, split_merge_one_in(corpus, num_topics));
    // A large alpha lets a document take up topics that it does not use yet.
    const double raised_alpha = std::min(0.05, 20 / static_cast<double>(num_topics));
    for (double& alpha : plan.alpha) alpha = std::max(alpha, raised_alpha);
  } else if (raises_beta) {
    plan.stages.push_back({.one_in = 1, .sweeps = 8});
  }

  const double per_topic = tokens_per_topic(corpus, num_topics);
  std::erase_if(plan.stages, [&](const Stage& stage) {
    return per_topic < min_tokens_per_topic * static_cast<double>(stage.one_in);
  });
  for (Stage& stage : plan.stages) {
    const auto one_in = static_cast<double>(stage.one_in);
    const double mean_count = per_topic / static_cast<double>(num_words);
    const double beta =
        raises_beta ? raised_beta(mean_count / one_in) : lowered_beta(mean_count / one_in, priors.beta);
    stage.beta = is_deep ? std::min(beta, max_safe_beta(mean_count) / std::sqrt(one_in))
                         : std::max(beta, priors.beta / one_in);
  }
  return plan;
}

}  // namespace adlda
