#include "categories/tagger_fitting.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <set>

#include "base/idf.h"
#include "base/strings.h"
#include "categories/fitting.h"
#include "tagger/tagger_file.h"

namespace adlda {
namespace {

constexpr std::size_t max_examples_by_seed = 300;
constexpr std::size_t few_examples_by_seed = 20;
/// A category that is defined by seeds is assumed to have at most this many documents for each document that
/// contains one of its seeds.
constexpr float max_documents_per_seeded = 10;
constexpr std::size_t max_tagger_features = 80'000;
constexpr std::size_t max_tagger_weights = 4'000'000;  // Limits features times categories.
constexpr std::size_t words_of_category = 12;
constexpr FeatureId dropped_feature{UINT32_MAX};

/// Collects documents into a training set, along with the tagger's categories and features, and then fits the
/// tagger.
class TrainingSetBuilder {
 public:
  TrainingSetBuilder(const Analyzer& analyzer, Messages& messages)
      : analyzer_(analyzer), model_(analyzer.model()), messages_(messages) {}

  std::uint32_t category_named(std::string_view name) {
    const auto same = std::ranges::find(tagger_.categories, plain_label(name),
                                        [](const Category& known) { return plain_label(known.name); });
    if (same != tagger_.categories.end())
      return static_cast<std::uint32_t>(same - tagger_.categories.begin());
    tagger_.categories.push_back({std::string(name)});
    return static_cast<std::uint32_t>(tagger_.categories.size() - 1);
  }

  void add_seeds(std::string_view name, const std::vector<std::string>& words) {
    const std::uint32_t category = category_named(name);
    TokenizedText seeds;
    for (const std::string& word : words) {
      seeds_.emplace(word, category);
      seeds.tokens.push_back({word});
    }
    Example example{features_of(seeds), category};
    example.num_seed_features = example.features.size();
    examples_by_seed_[category].push_back(std::move(example));
  }

  void add_earlier(const Tagger& earlier) {
    for (Example example : earlier.labelled) {
      example.category = category_named(earlier.categories[example.category].name);
      for (Feature& feature : example.features)
        feature.id = id_of(earlier.features[word_at(to_index(feature.id))]);
      add_labelled(std::move(example));
    }
  }

  void add(const TokenizedText& document, std::uint32_t category) {
    if (document.tokens.empty()) return;
    if (category != Example::unlabelled) return add_labelled({features_of(document), category});
    TokenizedText seeds;
    std::set<std::uint32_t> votes;
    for (const Token& token : document.tokens) {
      for (auto [seed, end] = seeds_.equal_range(token.word); seed != end; ++seed) {
        votes.insert(seed->second);
        seeds.tokens.push_back(token);
      }
    }
    for (const std::uint32_t vote : votes) ++num_with_seeds_[vote];
    ++num_searched_;
    const bool is_example =
        votes.size() == 1 && examples_by_seed_[*votes.begin()].size() <= max_examples_by_seed;
    const bool is_sampled = unlabelled_.size() < max_unlabelled;
    if (!is_example && !is_sampled) return;
    Example example{features_of(document)};
    const std::vector<Feature> given = features_of(seeds);
    const auto is_context = [&](Feature feature) {
      return std::ranges::count(given, feature.id, &Feature::id) == 0;
    };
    example.num_seed_features =
        example.features.end() -
        std::stable_partition(example.features.begin(), example.features.end(), is_context);
    // A document that becomes an example through its seeds also stays in the unlabelled sample, which would
    // otherwise be biased.
    if (is_sampled) unlabelled_.push_back(example);
    example.category = is_example ? *votes.begin() : category;
    if (is_example) examples_by_seed_[example.category].push_back(std::move(example));
  }

  std::shared_ptr<const Tagger> fit(bool is_exhaustive, ThreadPool& threads, const std::atomic<bool>* stop) {
    const std::size_t num_labels = training_.examples.size();
    training_.max_shares.assign(tagger_.categories.size(), 1);
    training_.is_exhaustive = is_exhaustive;
    training_.rests_on_seeds = add_examples_by_seed();
    training_.num_labelled = training_.examples.size();
    if (!is_exhaustive && unlabelled_.size() < min_unlabelled && !training_.rests_on_seeds) {
      messages_.note("nearly every document has a label, so every document will get a category");
      is_exhaustive = true;
    }
    std::ranges::move(unlabelled_, std::back_inserter(training_.examples));
    training_.num_categories = tagger_.categories.size();
    training_.is_exhaustive = tagger_.is_exhaustive = is_exhaustive;
    keep_common_features();
    if (!is_exhaustive) find_largest_topics(threads);
    fit_classifiers(tagger_, training_, threads, stop);
    if (stop != nullptr && *stop) return nullptr;
    find_category_words();
    tagger_.labelled.assign(training_.examples.begin(),
                            training_.examples.begin() + static_cast<std::ptrdiff_t>(num_labels));
    round_as_stored(tagger_);
    return std::make_shared<Tagger>(std::move(tagger_));
  }

 private:
  FeatureId id_of(std::string_view feature) { return feature_at(to_index(features_.add(feature))); }

  std::vector<Feature> features_of(const TokenizedText& document) {
    std::vector<Feature> features;
    for_each_feature(document, [&](std::string_view feature, double count) {
      features.push_back({id_of(feature), static_cast<float>(count)});
    });
    collect_features(features);
    return features;
  }

  void add_labelled(Example example) {
    ++tagger_.categories[example.category].num_examples;
    training_.examples.push_back(std::move(example));
  }

  /// Adds the examples that come from seeds to the training set. A category with enough labels gets only the
  /// example that lists its seeds. Any other also gets the documents that contain its seeds. Returns true if
  /// there is a category of the second kind.
  bool add_examples_by_seed() {
    bool rests_on_seeds = false;
    for (std::uint32_t number = 0; number < tagger_.categories.size(); ++number) {
      Category& category = tagger_.categories[number];
      std::vector<Example>& examples = examples_by_seed_[number];
      if (!examples.empty() && category.num_examples < few_labels) {
        rests_on_seeds = true;
        if (!training_.is_exhaustive)
          training_.max_shares[number] =
              max_documents_per_seeded * (num_with_seeds_[number] + 1) / (num_searched_ + 1);
        category.num_examples += examples.size() - 1;
        if (examples.size() <= few_examples_by_seed)
          messages_.warn(fmt::format(
              "the corpus has little of the category {}: its seeds alone are in {}; add seeds or labels",
              excerpt(category.name), counted(examples.size() - 1, "document")));
      } else if (!examples.empty()) {
        examples.resize(1);
      }
      std::ranges::move(examples, std::back_inserter(training_.examples));
    }
    return rests_on_seeds;
  }

  /// Selects the tagger's features, computes their IDF and renumbers them in the examples. Features are
  /// ranked by document frequency, with a labelled example counting twice and the seeds ranked first. A
  /// feature needs one labelled example or two unlabelled ones to be kept.
  void keep_common_features() {
    std::vector<double> documents(features_.size());
    std::vector<double> priorities(features_.size());
    for (const Example& example : training_.examples) {
      for (const Feature feature : example.features) {
        ++documents[to_index(feature.id)];
        priorities[to_index(feature.id)] += example.category == Example::unlabelled ? 1
                                            : example.context().empty()             ? HUGE_VAL
                                                                                    : 2;
      }
    }
    std::vector<std::uint32_t> order(features_.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::uint32_t id) { return priorities[id] < 2; });
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t id) { return priorities[id]; });
    order.resize(
        std::min({order.size(), max_tagger_features, max_tagger_weights / training_.num_categories}));
    std::vector<FeatureId> new_ids(features_.size(), dropped_feature);
    for (const std::uint32_t id : order) {
      new_ids[id] = feature_at(to_index(tagger_.features.add(features_[word_at(id)])));
      training_.idf.push_back(
          static_cast<float>(smooth_idf(static_cast<double>(training_.examples.size()), documents[id])));
    }
    tagger_.idf = training_.idf;
    const auto is_dropped = [](Feature feature) { return feature.id == dropped_feature; };
    for (Example& example : training_.examples) {
      for (Feature& feature : example.features) feature.id = new_ids[to_index(feature.id)];
      example.num_seed_features -=
          std::ranges::count_if(std::span(example.features).last(example.num_seed_features), is_dropped);
      std::erase_if(example.features, is_dropped);
    }
  }

  void find_largest_topics(ThreadPool& threads) {
    training_.num_topics = model_.num_topics();
    const WordMap known(tagger_.features, model_.lexicon.words);
    const MixPrior no_prior(std::vector<double>(model_.num_topics()), {});
    threads.for_each(training_.examples.size(), [&](std::size_t at, std::size_t) {
      std::vector<Term> terms;
      for (const Feature feature : training_.examples[at].features)
        terms.push_back({word_at(to_index(feature.id)), 1});
      known.translate(terms);
      collect(terms);
      const TopicMix mix = terms.empty() ? TopicMix() : no_prior.mix_of(analyzer_.count_topics(terms));
      training_.examples[at].topic = mix.empty() ? 0 : static_cast<std::uint32_t>(mix.largest().topic);
    });
  }

  /// Finds the words that describe each category. They are the words of the topic model with the largest
  /// total gain in the mixture over the category's examples, so they are both frequent there and typical of
  /// it.
  void find_category_words() {
    WeightTable total_gains(tagger_.features.size(), training_.num_categories);
    for (const Example& example : training_.labelled()) {
      for (const Feature feature : example.features)
        total_gains[feature.id][example.category] += tagger_.mixture.gains[feature.id][example.category];
    }
    std::vector<std::size_t> words;
    for (std::size_t feature = 0; feature < tagger_.features.size(); ++feature) {
      if (model_.lexicon.words.contains(tagger_.features[word_at(feature)])) words.push_back(feature);
    }
    for (std::size_t number = 0; number < training_.num_categories; ++number) {
      std::ranges::stable_sort(words, std::greater{},
                               [&](std::size_t feature) { return total_gains[feature_at(feature)][number]; });
      for (const std::size_t feature : std::span(words).first(std::min(words.size(), words_of_category))) {
        if (total_gains[feature_at(feature)][number] > 0)
          tagger_.categories[number].words.emplace_back(tagger_.features[word_at(feature)]);
      }
    }
  }

  const Analyzer& analyzer_;
  const TopicModel& model_;
  Messages& messages_;
  Tagger tagger_;
  TrainingSet training_;
  Vocabulary features_;
  std::multimap<std::string, std::uint32_t, std::less<>> seeds_;
  /// For each category, an example that lists its seeds, followed by the documents that were found by them.
  std::map<std::uint32_t, std::vector<Example>> examples_by_seed_;
  std::vector<Example> unlabelled_;
  /// For each category, how many of the `num_searched_` unlabelled documents contain one of its seeds.
  std::map<std::uint32_t, float> num_with_seeds_;
  float num_searched_ = 0;
};

}  // namespace

std::shared_ptr<const Tagger> fit_tagger(const TrainingTexts& texts, const Analyzer& analyzer,
                                         bool is_exhaustive, ThreadPool& threads,
                                         const std::atomic<bool>* stop, Messages& messages) {
  const TopicModel& model = analyzer.model();
  TrainingSetBuilder builder(analyzer, messages);
  for (const auto& [topic, curated] : model.curation.topics) {
    if (!curated.seeds.empty()) builder.add_seeds(curated.name, curated.seeds);
  }
  if (model.tagger) builder.add_earlier(*model.tagger);
  const auto add = [&](const TrainingTexts::Sample& sample, std::uint32_t category) {
    for (const auto& [hash, entry] : sample.entries()) {
      analyzer.with_tokens(entry.value.text(), entry.value.words(),
                           [&](const TokenizedText& document) { builder.add(document, category); });
    }
  };
  for (const auto& [name, sample] : texts.labelled()) add(sample, builder.category_named(name));
  add(texts.unlabelled(), Example::unlabelled);
  return builder.fit(is_exhaustive, threads, stop);
}

}  // namespace adlda
