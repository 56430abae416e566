#include "gibbs/init/init_plan.h"

#include <bit>
#include <cmath>

namespace adlda {
namespace {

// The limits below are empirical. They mark where each plan stopped improving held-out perplexity and NPMI on
// corpora of posts, news and papers.

// A stage is skipped if its sample has fewer tokens per topic than this.
constexpr double min_tokens_per_topic = 250;
// The smallest corpus for which a light plan raises beta.
constexpr double min_raised_tokens = 1e6;
// The smallest corpus that gets a deep plan, which is one with split-merge moves.
constexpr double min_deep_tokens = 1e6;
constexpr double min_deep_tokens_per_topic = 2500;
// The largest mean document length, in tokens, for a light plan with raised beta and for a deep plan. The
// topics of long documents share many words, and neither raised priors nor split-merge moves make them form
// sooner.
constexpr double max_raised_length = 256;
constexpr double max_deep_length = 64;
// Split-merge moves begin on the smallest sample that has this many tokens, both in total and per topic. If
// no sample has, they run on the whole corpus.
constexpr double min_split_merge_tokens = 800'000;
constexpr double min_split_merge_tokens_per_topic = 16'000;

/// How far a plan raises the priors, and how it schedules split-merge moves. With a large beta, a word can
/// easily enter a topic that does not have it yet, so topics form in far fewer sweeps. In the same way, a
/// large alpha lets a document take up topics that it does not use yet.
struct Tuning {
  double beta_factor;  // The largest value that `raised_beta` returns.
  double alpha_sum;    // A deep plan raises each alpha to at least min(0.05, alpha_sum / K).
  SplitMergeSchedule schedule;
};
constexpr Tuning usual_tuning{
    .beta_factor = 0.1, .alpha_sum = 50, .schedule = {.interval = 5, .merge_fraction = 0.3}};
/// The brief plan makes its split-merge moves on the whole corpus, where sweeps are expensive, so it runs
/// fewer sweeps between moves. Each move then changes fewer topics, because there are fewer sweeps to refine
/// the result.
constexpr Tuning brief_tuning{
    .beta_factor = 0.15, .alpha_sum = 20, .schedule = {.interval = 3, .merge_fraction = 0.2}};

double mean_length(const CorpusTotals& corpus) {
  return corpus.tokens / static_cast<double>(corpus.documents - corpus.empty_documents);
}

/// Returns M, a power of two, such that split-merge moves begin on a sample of one document in M. Returns 0
/// if the corpus is too small for the moves, or its documents are too long.
std::uint64_t split_merge_one_in(const CorpusTotals& corpus, std::size_t num_topics) {
  const double per_topic = corpus.tokens / static_cast<double>(num_topics);
  if (corpus.tokens < min_deep_tokens || per_topic < min_deep_tokens_per_topic) return 0;
  if (mean_length(corpus) > max_deep_length) return 0;
  const double max_one_in =
      std::min(corpus.tokens / min_split_merge_tokens, per_topic / min_split_merge_tokens_per_topic);
  return std::bit_floor(static_cast<std::uint64_t>(std::max(max_one_in, 1.0)));
}

/// The stages of a deep plan when no sample is large enough for split-merge moves, which must then run on the
/// whole corpus. Sweeps over the whole corpus are expensive, so this plan makes more sweeps over the samples
/// first, and more still when the corpus is small.
std::vector<Stage> brief_stages(double tokens) {
  const auto sweeps_on_half = static_cast<std::uint64_t>(20 * std::clamp(std::sqrt(1e7 / tokens), 1.0, 2.5));
  return {{.one_in = 4, .sweeps = 2 * sweeps_on_half},
          {.one_in = 2, .sweeps = sweeps_on_half},
          {.one_in = 1, .sweeps = 21, .splits_and_merges = true, .learns_priors = true}};
}

/// The stages of a deep plan whose split-merge moves begin on one document in `first_move_one_in`. The sample
/// doubles from stage to stage, up to half of the corpus.
std::vector<Stage> deep_stages(std::uint64_t first_move_one_in) {
  constexpr std::uint64_t max_stage_sweeps = 100;
  std::vector<Stage> stages{{.one_in = 4 * first_move_one_in, .sweeps = 30},
                            {.one_in = 2 * first_move_one_in, .sweeps = 10},
                            {.one_in = first_move_one_in,
                             .sweeps = std::min(35 * first_move_one_in, max_stage_sweeps),
                             .splits_and_merges = true}};
  for (std::uint64_t one_in = first_move_one_in / 2; one_in > 1; one_in /= 2) {
    stages.push_back({.one_in = one_in,
                      .sweeps = std::min(10 * one_in, max_stage_sweeps),
                      .splits_and_merges = one_in == first_move_one_in / 2});
  }
  stages.back().learns_priors = true;
  return stages;
}

double raised_beta(double tokens_per_word_and_topic, const Tuning& tuning) {
  return tuning.beta_factor * std::sqrt(std::min(tokens_per_word_and_topic, 1.0));
}

/// Limits beta so that a topic's Vβ pseudo-counts are at most a quarter of an average topic's tokens. In a
/// small corpus, topics that form while the pseudo-counts are comparable to their real counts remain less
/// coherent for the rest of training.
double lowered_beta(double tokens_per_word_and_topic, double beta) {
  return std::min(0.25 * tokens_per_word_and_topic, beta);
}

/// Returns true if a light plan, which has no split-merge moves, should raise beta. Both priors must be
/// fixed, because without those moves a raised beta would distort the priors that are estimated afterwards.
bool raises_light_beta(const CorpusTotals& corpus, const TrainerSetup& setup) {
  const double per_topic = corpus.tokens / static_cast<double>(setup.priors.num_topics());
  return setup.has_free_topics && !setup.learned.alpha && !setup.learned.beta &&
         corpus.tokens >= min_raised_tokens && per_topic >= 4 * min_tokens_per_topic &&
         mean_length(corpus) <= max_raised_length;
}

}  // namespace

bool has_deep_init(const CorpusTotals& corpus, const TrainerSetup& setup) {
  return setup.has_free_topics && setup.learned.alpha &&
         split_merge_one_in(corpus, setup.priors.num_topics()) > 0;
}

double split_merge_share(const CorpusTotals& corpus, std::size_t num_topics) {
  const std::uint64_t one_in = split_merge_one_in(corpus, num_topics);
  // The moves continue in the next stage, whose sample is twice as large, unless that sample would be the
  // whole corpus.
  return one_in == 0 ? 0 : (one_in > 2 ? 2 : 1) / static_cast<double>(one_in);
}

InitPlan plan_initialization(const CorpusTotals& corpus, std::size_t num_words, const TrainerSetup& setup) {
  const Priors& priors = setup.priors;
  if (setup.warm_start)
    return {.stages = {{.one_in = 1, .sweeps = 5, .beta = priors.beta}}, .alpha = priors.alpha};

  const double per_topic = corpus.tokens / static_cast<double>(priors.num_topics());
  const bool is_deep = has_deep_init(corpus, setup);
  const bool raises_beta = is_deep || raises_light_beta(corpus, setup);
  const std::uint64_t first_move_one_in = is_deep ? split_merge_one_in(corpus, priors.num_topics()) : 0;
  const bool is_brief = first_move_one_in == 1;
  const Tuning& tuning = is_brief ? brief_tuning : usual_tuning;
  InitPlan plan{.stages = {{.one_in = 4, .sweeps = 40}, {.one_in = 2, .sweeps = 10}},
                .alpha = priors.alpha,
                .schedule = tuning.schedule};
  if (is_deep) {
    plan.stages = is_brief ? brief_stages(corpus.tokens) : deep_stages(first_move_one_in);
    const double raised_alpha = std::min(0.05, tuning.alpha_sum / static_cast<double>(priors.num_topics()));
    for (double& alpha : plan.alpha) alpha = std::max(alpha, raised_alpha);
  } else if (raises_beta) {
    plan.stages = {{.one_in = 4, .sweeps = 30}, {.one_in = 2, .sweeps = 15}, {.one_in = 1, .sweeps = 8}};
  }
  std::erase_if(plan.stages, [&](const Stage& stage) {
    return per_topic < min_tokens_per_topic * static_cast<double>(stage.one_in);
  });
  for (Stage& stage : plan.stages) {
    const auto one_in = static_cast<double>(stage.one_in);
    const double tokens_per_word_and_topic = per_topic / one_in / static_cast<double>(num_words);
    stage.beta = std::max(raises_beta ? raised_beta(tokens_per_word_and_topic, tuning)
                                      : lowered_beta(tokens_per_word_and_topic, priors.beta),
                          priors.beta / one_in);
  }
  return plan;
}

}  // namespace adlda
