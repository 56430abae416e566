#include "train/settings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

#include "base/strings.h"
#include "train/algorithms.h"

namespace adlda {
namespace {

/// Takes the options that were given, and lists those that differ from a checkpoint's.
class Comparison {
 public:
  template <class T>
  void take(std::string_view flag, const std::optional<T>& given, T& setting) {
    if (!given || *given == setting) return;
    differences.push_back(fmt::format("{} is {} here and {} there", flag, shown(*given), shown(setting)));
    setting = *given;
  }
  void take_prior(std::string_view flag, const std::optional<double>& given, double& setting) {
    if (!given || setting > 0) return take(flag, given, setting);
    differences.push_back(fmt::format("{} is {} here and learned there", flag, *given));
    setting = *given;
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

void check_consistent(const ModelOptions& options, const RunSettings& settings, const TopicModel* earlier) {
  if (settings.topics == 0)
    throw InputError("--topics is missing", "give the number of topics, such as --topics 100");
  if (earlier != nullptr && earlier->num_topics() != settings.topics) {
    throw InputError(
        fmt::format("--topics is {}, but the model of --from has {}", settings.topics, earlier->num_topics()),
        "leave --topics out, and use --new-topics to add some");
  }
  if ((options.keep || options.new_topics) && earlier == nullptr)
    throw InputError(fmt::format("{} has no effect without --from", options.keep ? "--keep" : "--new-topics"),
                     "add --from MODEL, or leave it out");
  if (settings.topics + options.new_topics.value_or(0) > max_topics)
    throw InputError(fmt::format("--new-topics would pass the limit of {} topics", max_topics),
                     "ask for fewer");
  if (options.seeds && !family_of(settings.algorithm).takes_seeds)
    throw InputError(fmt::format("--seeds cannot steer {}", name_of(settings.algorithm)),
                     "use --algorithm mixture or gibbs");
  if (settings.seeds.topics.size() > settings.topics) {
    throw InputError(
        fmt::format("--seeds has {} categories, but there are {}", settings.seeds.topics.size(),
                    counted(settings.topics, "topic")),
        earlier != nullptr ? "list no more than the model of --from has" : "leave --topics out, or raise it");
  }
  if ((options.minibatch || options.kappa || options.tau0) &&
      !family_of(settings.algorithm).has_minibatches) {
    throw InputError(
        fmt::format("--minibatch, --kappa and --tau0 have no effect on {}", name_of(settings.algorithm)),
        "add --algorithm online-vb, or leave them out");
  }
}

Simd resolve_simd(const std::optional<Simd>& given, const RunSettings* stored, Resources resources,
                  Messages& messages) {
  const Simd best = resources.simd;
  if (given > best) {
    throw InputError(fmt::format("--simd {} is more than every rank's processor has", name_of(*given)),
                     fmt::format("use {} or leave it out", name_of(best)));
  }
  const std::vector<Simd> built = supported_simd();
  const auto is_built = [&](Simd simd) { return std::ranges::count(built, simd) > 0; };
  if (given && !is_built(*given)) {
    throw InputError(
        fmt::format("this build has no kernels for --simd {}, since its compiler flags ask for more",
                    name_of(*given)),
        "leave the flag out, or build without -march");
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
  return {fmt::format("--tokenizer {}{}{} --weighting {} --min-docs {} --max-share {} and {}",
                      name_of(text.tokenizer.kind),
                      text.tokenizer.drops_single_characters ? " --single-characters drop" : "",
                      text.distinct ? " --distinct" : "", name_of(text.weighting), text.min_documents,
                      text.max_share, counted(text.tokenizer.stop_words.size(), "stop word")),
          corpus.totals.documents, static_cast<std::uint64_t>(std::llround(corpus.totals.tokens)),
          corpus.lexicon.size(), corpus.totals.fingerprint};
}

RunSettings resolve_settings(const ModelOptions& options, const RunSettings* stored,
                             const TopicModel* earlier, Resources resources, Messages& messages) {
  RunSettings settings;
  if (stored != nullptr) {
    settings = *stored;
  } else if (earlier != nullptr) {
    settings.algorithm = earlier->algorithm;
    settings.topics = earlier->num_topics();
  }
  if (options.seeds && settings.topics == 0) settings.topics = options.seeds->topics.size();
  Comparison comparison;
  if (options.seeds && stored == nullptr) settings.seeds = *options.seeds;
  if (options.seeds && spelt_out(*options.seeds) != spelt_out(settings.seeds))
    comparison.differences.emplace_back("--seeds has other categories or words");
  comparison.take("--algorithm", options.algorithm, settings.algorithm);
  comparison.take("--topics", options.topics, settings.topics);
  comparison.take_prior("--alpha", options.alpha, settings.alpha);
  comparison.take_prior("--beta", options.beta, settings.beta);
  comparison.take("--seed", options.seed, settings.seed);
  comparison.take("--keep", options.keep, settings.keep);
  if (stored == nullptr && earlier != nullptr) settings.update = UpdateSettings{.adapts_keep = !options.keep};
  UpdateSettings as_first_release;
  comparison.take("--new-topics", options.new_topics,
                  (settings.update ? *settings.update : as_first_release).new_topics);
  comparison.take("--minibatch", options.minibatch, settings.minibatch);
  comparison.take("--kappa", options.kappa, settings.kappa);
  comparison.take("--tau0", options.tau0, settings.tau0);
  settings.earlier_fingerprint = earlier != nullptr ? earlier->fingerprint() : 0;
  if (stored != nullptr && stored->earlier_fingerprint != settings.earlier_fingerprint) {
    comparison.differences.emplace_back(earlier == nullptr ? "--from is missing here"
                                                           : "--from names another model");
  }
  if (stored != nullptr && !comparison.differences.empty()) {
    throw InputError(
        fmt::format("the options differ from the checkpoint's: {}", fmt::join(comparison.differences, ", ")),
        "resume with the run's own options, or train into another --out");
  }
  check_consistent(options, settings, earlier);

  settings.sweeps = options.sweeps.value_or(stored != nullptr ? stored->sweeps
                                                              : family_of(settings.algorithm).default_sweeps);
  settings.sweeps_were_given = options.sweeps.has_value();
  settings.may_repeat_text = options.may_repeat_text;
  settings.shards = options.shards.value_or(stored != nullptr ? stored->shards : resources.threads);
  settings.simd = resolve_simd(options.simd, stored, resources, messages);
  if (stored != nullptr && settings.shards != stored->shards) {
    messages.note(fmt::format("the documents are split anew, from {} to {}", counted(stored->shards, "shard"),
                              settings.shards));
  }
  return settings;
}

void check_same_corpus(const CorpusSummary& stored, const CorpusSummary& read) {
  if (stored.fingerprint == read.fingerprint) return;
  Comparison comparison;
  CorpusSummary there = stored;
  comparison.take("the number of documents", std::optional(read.documents), there.documents);
  comparison.take("the number of tokens", std::optional(read.tokens), there.tokens);
  comparison.take("the size of the vocabulary", std::optional(read.words), there.words);
  comparison.take("the treatment of the text", std::optional(read.treatment), there.treatment);
  if (comparison.differences.empty())
    comparison.differences.emplace_back("it has the same size, but other words or another order");
  throw InputError(
      fmt::format("the corpus differs from the checkpoint's: {}", fmt::join(comparison.differences, ", ")),
      "resume with the run's own corpus and flags, or go on with new text by --from into another --out");
}

}  // namespace adlda
