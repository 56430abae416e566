#include "gibbs/init/init_plan.h"

#include <bit>
#include <cmath>

namespace adlda {
namespace {

// These limits are empirical: they mark where each plan stopped paying in held-out perplexity and NPMI, on
// posts, news and papers. First, the least that each kind of plan needs.
constexpr double min_tokens_per_topic = 250;  // In any stage.
constexpr double min_raised_tokens = 1e6;
constexpr double min_deep_tokens = 1e6;
constexpr double min_deep_tokens_per_topic = 2500;
// The longest mean document. Topics of long documents share many words, and neither raised priors nor
// split-merge moves make them form sooner.
constexpr double max_raised_length = 256;
constexpr double max_deep_length = 64;
// Split-merge moves work on the smallest sample that has this much.
constexpr double min_split_merge_tokens = 800'000;
constexpr double min_split_merge_tokens_per_topic = 16'000;

/// Under a large beta a word enters other topics easily, and they form in far fewer sweeps. Likewise a large
/// alpha keeps documents open to other topics.
struct Tuning {
  double beta_factor;
  double alpha_sum;
  Pace pace;
};
constexpr Tuning usual_tuning{0.1, 50, {5, 0.3}};
/// On the whole corpus the moves come closer, to spare sweeps, and so must leave less to mend.
constexpr Tuning brief_tuning{0.15, 20, {3, 0.2}};

double mean_length(const CorpusTotals& corpus) {
  return corpus.tokens / static_cast<double>(corpus.documents - corpus.empty_documents);
}

/// Split-merge moves begin on one document in this many. 0 if the corpus is not one for them.
std::uint64_t split_merge_one_in(const CorpusTotals& corpus, std::size_t num_topics) {
  const double per_topic = corpus.tokens / static_cast<double>(num_topics);
  if (corpus.tokens < min_deep_tokens || per_topic < min_deep_tokens_per_topic) return 0;
  if (mean_length(corpus) > max_deep_length) return 0;
  const double room =
      std::min(corpus.tokens / min_split_merge_tokens, per_topic / min_split_merge_tokens_per_topic);
  return std::bit_floor(static_cast<std::uint64_t>(std::max(room, 1.0)));
}

/// For a corpus that split-merge moves need all of. Sweeps over it are dear, so more are made on the samples,
/// above all where those are small.
std::vector<Stage> brief_stages(double tokens) {
  const auto on_half = static_cast<std::uint64_t>(20 * std::clamp(std::sqrt(1e7 / tokens), 1.0, 2.5));
  return {{4, 2 * on_half, 0}, {2, on_half, 0}, {1, 21, 0, true, true}};
}

std::vector<Stage> deep_stages(std::uint64_t split_merge_size) {
  constexpr std::uint64_t max_stage_sweeps = 100;
  std::vector<Stage> stages{{4 * split_merge_size, 30, 0},
                            {2 * split_merge_size, 10, 0},
                            {split_merge_size, std::min(35 * split_merge_size, max_stage_sweeps), 0, true}};
  for (std::uint64_t one_in = split_merge_size / 2; one_in > 1; one_in /= 2)
    stages.push_back({one_in, std::min(10 * one_in, max_stage_sweeps), 0, one_in == split_merge_size / 2});
  stages.back().learns = true;
  return stages;
}

double raised_beta(double tokens_per_word_and_topic, const Tuning& tuning) {
  return tuning.beta_factor * std::sqrt(std::min(tokens_per_word_and_topic, 1.0));
}

/// In a small corpus, topics whose Vβ pseudo-counts rival their tokens stay less coherent for good.
double lowered_beta(double tokens_per_word_and_topic, double beta) {
  return std::min(0.25 * tokens_per_word_and_topic, beta);
}

/// Without split-merge moves, a raised beta would mislead the priors that are learned after it.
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
  // They go on to the next sample, unless that is the whole corpus.
  return one_in == 0 ? 0 : (one_in > 2 ? 2 : 1) / static_cast<double>(one_in);
}

InitPlan plan_initialization(const CorpusTotals& corpus, std::size_t num_words, const TrainerSetup& setup) {
  const Priors& priors = setup.priors;
  if (setup.warm_start) return {{{1, 5, priors.beta}}, priors.alpha};

  const double per_topic = corpus.tokens / static_cast<double>(priors.num_topics());
  const bool is_deep = has_deep_init(corpus, setup);
  const bool raises_beta = is_deep || raises_light_beta(corpus, setup);
  const std::uint64_t split_merge_size = is_deep ? split_merge_one_in(corpus, priors.num_topics()) : 0;
  const bool is_brief = split_merge_size == 1;
  const Tuning& tuning = is_brief ? brief_tuning : usual_tuning;
  InitPlan plan{{{4, 40, 0}, {2, 10, 0}}, priors.alpha, tuning.pace};
  if (is_deep) {
    plan.stages = is_brief ? brief_stages(corpus.tokens) : deep_stages(split_merge_size);
    const double raised_alpha = std::min(0.05, tuning.alpha_sum / static_cast<double>(priors.num_topics()));
    for (double& alpha : plan.alpha) alpha = std::max(alpha, raised_alpha);
  } else if (raises_beta) {
    plan.stages = {{4, 30, 0}, {2, 15, 0}, {1, 8, 0}};
  }
  std::erase_if(plan.stages, [&](const Stage& stage) {
    return per_topic < min_tokens_per_topic * static_cast<double>(stage.one_in);
  });
  for (Stage& stage : plan.stages) {
    const auto one_in = static_cast<double>(stage.one_in);
    const double density = per_topic / one_in / static_cast<double>(num_words);
    stage.beta = std::max(raises_beta ? raised_beta(density, tuning) : lowered_beta(density, priors.beta),
                          priors.beta / one_in);
  }
  return plan;
}

}  // namespace adlda
