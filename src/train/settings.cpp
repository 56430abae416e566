#include "train/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/strings.h"
#include "options/table.h"
#include "train/algorithms.h"

namespace adlda {
namespace {

/// Takes the options that were given, and lists those that differ from a checkpoint's.
class Comparison {
 public:
  template <class T, class Setting>
  void take(const Options& options, const Option<T>& option, Setting& setting) {
    if (const auto given = options.given(option)) compare(option, *given, std::exchange(setting, *given));
  }
  void take_prior(const Options& options, const Option<std::optional<double>>& option, double& setting) {
    if (!options.has(option) || setting > 0) return take(options, option, setting);
    setting = *options[option];
    differences.push_back(fmt::format("{} is {} here and learned there", option, setting));
  }
  template <class Name, class T>
  void compare(const Name& name, const T& here, const T& there) {
    if (here != there)
      differences.push_back(fmt::format("{} is {} here and {} there", name, shown(here), shown(there)));
  }

  std::vector<std::string> differences;

 private:
  static std::string shown(Algorithm algorithm) { return std::string(name_of(algorithm)); }

  template <class T>
  static std::string shown(T number) {
    return fmt::to_string(number);
  }
};

/// A phrase and its words read the same here, since a checkpoint may hold a list that was split at all
/// spaces.
std::string spelt_out(const Curation& seeds) {
  std::string text;
  for (const auto& [topic, category] : seeds.topics)
    text += fmt::format("{}: {}\n", category.name, fmt::join(category.seeds, " "));
  return text;
}

void check_consistent(const Options& options, const RunSettings& settings, const TopicModel* earlier) {
  if (earlier != nullptr && earlier->num_topics() != settings.topics) {
    throw InputError(fmt::format("{} is {}, but the model of {} has {}", opt::topics, settings.topics,
                                 opt::from, earlier->num_topics()),
                     fmt::format("leave {} out, and use {} to add some", opt::topics, opt::new_topics));
  }
  if ((options.given(opt::keep) || options.given(opt::new_topics)) && earlier == nullptr)
    throw InputError(
        fmt::format("{} has no effect without {}",
                    options.has(opt::keep) ? opt::keep.set_to("") : opt::new_topics.set_to(""), opt::from),
        fmt::format("add {} MODEL, or leave it out", opt::from));
  if (settings.topics + options.given(opt::new_topics).value_or(0) > max_topics)
    throw InputError(fmt::format("{} would pass the limit of {} topics", opt::new_topics, max_topics),
                     "ask for fewer");
  if (!settings.seeds.topics.empty() && !family_of(settings.algorithm).takes_seeds)
    throw InputError(fmt::format("{} cannot steer {}", opt::seeds, name_of(settings.algorithm)),
                     fmt::format("use {} or gibbs", opt::algorithm.set_to("mixture")));
  if (settings.topics > 0 && settings.seeds.topics.size() > settings.topics) {
    throw InputError(fmt::format("{} has {} categories, but there are {}", opt::seeds,
                                 settings.seeds.topics.size(), counted(settings.topics, "topic")),
                     earlier != nullptr ? fmt::format("list no more than the model of {} has", opt::from)
                                        : fmt::format("leave {} out, or raise it", opt::topics));
  }
  if ((options.given(opt::minibatch) || options.given(opt::kappa) || options.given(opt::tau0)) &&
      !family_of(settings.algorithm).has_minibatches) {
    throw InputError(fmt::format("{}, {} and {} have no effect on {}", opt::minibatch, opt::kappa, opt::tau0,
                                 name_of(settings.algorithm)),
                     fmt::format("add {}, or leave them out", opt::algorithm.set_to("online-vb")));
  }
}

Simd resolve_simd(const std::optional<Simd>& given, const RunSettings* stored, Resources resources,
                  Messages& messages) {
  const Simd best = resources.simd;
  if (given > best) {
    throw InputError(fmt::format("{} {} is more than every rank's processor has", opt::simd, name_of(*given)),
                     fmt::format("use {} or leave it out", name_of(best)));
  }
  const std::vector<Simd> built = supported_simd();
  const auto is_built = [&](Simd simd) { return std::ranges::count(built, simd) > 0; };
  if (given && !is_built(*given)) {
    throw InputError(fmt::format("this build has no kernels for {} {}, since its compiler flags ask for more",
                                 opt::simd, name_of(*given)),
                     "leave it out, or build without -march");
  }
  const Simd simd =
      given.value_or(stored != nullptr && is_built(stored->simd) ? std::min(stored->simd, best) : best);
  if (stored != nullptr && simd != stored->simd) {
    messages.warn(
        fmt::format("the run began with {} and goes on with {}; its model will be as good, but not the same "
                    "bytes as an unbroken run's",
                    name_of(stored->simd), name_of(simd)));
  }
  return simd;
}

}  // namespace

CorpusSummary CorpusSummary::of(const Corpus& corpus) {
  const TextSettings& text = corpus.settings;
  std::string treatment = fmt::format(
      "{}{}{} {} {} {} and {}", opt::tokenizer.set_to(name_of(text.tokenizer.kind)),
      text.tokenizer.drops_single_characters ? ' ' + opt::single_characters.set_to("drop") : "",
      text.distinct ? ' ' + opt::distinct.set_to("") : "", opt::weighting.set_to(name_of(text.weighting)),
      opt::min_docs.set_to(std::to_string(text.min_documents)),
      opt::max_share.set_to(fmt::to_string(text.max_share)),
      counted(text.tokenizer.stop_words.size(), "stop word"));
  return {spell_options(treatment, as_flag),  // Checkpoints store it in this form.

          corpus.totals.documents, static_cast<std::uint64_t>(std::llround(corpus.totals.tokens)),
          corpus.lexicon.size(), corpus.totals.fingerprint};
}

RunSettings resolve_settings(const Options& options, const TrainingExtras& extras, const RunSettings* stored,
                             Resources resources, Messages& messages) {
  const TopicModel* const earlier = extras.earlier;
  RunSettings settings;
  if (stored != nullptr) {
    settings = *stored;
  } else if (earlier != nullptr) {
    settings.algorithm = earlier->algorithm;
    settings.topics = earlier->num_topics();
  }
  if (extras.seeds && settings.topics == 0 && options[opt::exhaustive])
    settings.topics = extras.seeds->topics.size();
  if (stored == nullptr) settings.tagging = TaggingRules::of(options);
  Comparison comparison;
  if (extras.seeds && stored == nullptr) settings.seeds = *extras.seeds;
  if (extras.seeds && spelt_out(*extras.seeds) != spelt_out(settings.seeds))
    comparison.differences.emplace_back(fmt::format("{} has other categories or words", opt::seeds));
  const TaggingRules tagging = settings.tagging.value_or(TaggingRules());
  if (options.has(opt::label_column) && options[opt::label_column] != tagging.label_column)
    comparison.differences.push_back(fmt::format("{} is another", opt::label_column));
  if (options.has(opt::none_label) && options[opt::none_label] != tagging.none_label)
    comparison.differences.push_back(fmt::format("{} is another", opt::none_label));
  if (options[opt::exhaustive] && settings.tagging && !tagging.is_exhaustive)
    comparison.differences.push_back(fmt::format("{} is only here", opt::exhaustive));
  comparison.take(options, opt::algorithm, settings.algorithm);
  comparison.take(options, opt::topics, settings.topics);
  comparison.take_prior(options, opt::alpha, settings.alpha);
  comparison.take_prior(options, opt::beta, settings.beta);
  comparison.take(options, opt::seed, settings.seed);
  comparison.take(options, opt::keep, settings.keep);
  if (stored == nullptr && earlier != nullptr)
    settings.update =
        UpdateRules{.adapts_keep = !options.has(opt::keep),
                    .new_topics = std::min(options[opt::new_topics], max_topics - earlier->num_topics())};
  if (settings.update) comparison.take(options, opt::new_topics, settings.update->new_topics);
  comparison.take(options, opt::minibatch, settings.minibatch);
  comparison.take(options, opt::kappa, settings.kappa);
  comparison.take(options, opt::tau0, settings.tau0);
  settings.earlier_fingerprint = earlier != nullptr ? earlier->fingerprint() : 0;
  if (stored != nullptr && stored->earlier_fingerprint != settings.earlier_fingerprint) {
    comparison.differences.emplace_back(earlier == nullptr
                                            ? fmt::format("{} is missing here", opt::from)
                                            : fmt::format("{} names another model", opt::from));
  }
  if (stored != nullptr && !comparison.differences.empty()) {
    throw InputError(
        fmt::format("the options differ from the checkpoint's: {}", fmt::join(comparison.differences, ", ")),
        fmt::format("resume with the run's own options, or train into another {}", opt::run_folder));
  }
  check_consistent(options, settings, earlier);

  settings.sweeps =
      options.given(opt::sweeps)
          .value_or(stored != nullptr ? stored->sweeps : family_of(settings.algorithm).default_sweeps);
  settings.sweeps_were_given = options.has(opt::sweeps);
  settings.shards =
      options.given(opt::shards).value_or(stored != nullptr ? stored->shards : resources.threads);
  settings.simd = resolve_simd(options.given(opt::simd), stored, resources, messages);
  if (stored != nullptr && settings.shards != stored->shards) {
    messages.note(fmt::format("the documents are split anew, from {} to {}", counted(stored->shards, "shard"),
                              settings.shards));
  }
  return settings;
}

std::size_t topics_for(double tokens) {
  constexpr double fewest = 2;
  constexpr double most = 1000;
  const double topics = std::clamp(std::sqrt(tokens) / 13, fewest, most);
  const double step = topics < 20 ? 1 : topics < 100 ? 5 : 10;
  return static_cast<std::size_t>(step * std::round(topics / step));
}

void check_same_corpus(const CorpusSummary& stored, const CorpusSummary& read) {
  if (stored.fingerprint == read.fingerprint) return;
  Comparison comparison;
  comparison.compare("the number of documents", read.documents, stored.documents);
  comparison.compare("the number of tokens", read.tokens, stored.tokens);
  comparison.compare("the size of the vocabulary", read.words, stored.words);
  comparison.compare("the treatment of the text", read.treatment, stored.treatment);
  if (comparison.differences.empty())
    comparison.differences.emplace_back("it has the same size, but other words or another order");
  throw InputError(
      fmt::format("the corpus differs from the checkpoint's: {}", fmt::join(comparison.differences, ", ")),
      fmt::format(
          "resume with the run's own corpus and options, or go on with new text by {} into another {}",
          opt::from, opt::run_folder));
}

}  // namespace adlda
