#include "categories/training_texts.h"

#include <absl/strings/str_split.h>

#include <cmath>
#include <numeric>
#include <set>

#include "base/hash.h"
#include "base/idf.h"
#include "base/strings.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "categories/fitting.h"

namespace adlda {
namespace {

constexpr std::size_t max_categories = 500;
constexpr std::size_t most_labels_of_category = 5000;
constexpr std::size_t few_labels = 5;
constexpr std::size_t most_learned_unlabelled = 25'000;
/// A rare category's seeds are looked for in more documents than are learned from.
constexpr std::size_t most_searched_for_seeds = 120'000;
constexpr std::size_t most_examples_by_seed = 300;
constexpr std::size_t few_examples_by_seed = 20;
/// A seeded category has at most this many documents for each that has a seed.
constexpr float most_per_seeded = 10;
constexpr std::size_t most_features = 80'000;
constexpr std::size_t most_weights = 4'000'000;  // Cues times categories.
constexpr std::size_t most_text_bytes = 6000;
constexpr std::size_t words_of_category = 12;

std::string plain_label(std::string_view name) {
  std::string plain = fold(name);
  std::erase(plain, ' ');
  return plain;
}

/// Turns documents into a training, and the tagger's categories and features.
class TrainingSetBuilder {
 public:
  TrainingSetBuilder(const TopicModel& model, Messages& messages) : model_(model), messages_(messages) {}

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
    std::vector<std::pair<std::string, double>> counted;
    for (const std::string& word : words) seeds_.emplace(counted.emplace_back(word, 1).first, category);
    Example example{features_of(counted, {}), category};
    example.num_seed_features = example.features.size();
    by_seed_[category].push_back(std::move(example));
  }

  void add_earlier(const Tagger& earlier) {
    for (Example example : earlier.labelled) {
      example.category = category_named(earlier.categories[example.category].name);
      for (Feature& feature : example.features)
        feature.id = static_cast<std::uint32_t>(features_.add(earlier.features[word_at(feature.id)]));
      add_labelled(std::move(example));
    }
  }

  void add(Tagger::Words words, std::string_view text, std::uint32_t category) {
    if (words.empty()) return;
    if (category != Example::unlabelled) return add_labelled({features_of(words, text), category});
    std::vector<std::pair<std::string, double>> seeds;
    std::set<std::uint32_t> votes;
    for (const auto& word : words) {
      for (auto [seed, end] = seeds_.equal_range(word.first); seed != end; ++seed) {
        votes.insert(seed->second);
        seeds.push_back(word);
      }
    }
    for (const std::uint32_t vote : votes) ++with_seeds_[vote];
    ++searched_;
    const bool is_example = votes.size() == 1 && by_seed_[*votes.begin()].size() <= most_examples_by_seed;
    const bool is_sampled = unlabelled_.size() < most_learned_unlabelled;
    if (!is_example && !is_sampled) return;
    Example example{features_of(words, text)};
    const std::vector<Feature> given = features_of(seeds, {});
    const auto is_context = [&](Feature feature) {
      return std::ranges::count(given, feature.id, &Feature::id) == 0;
    };
    example.num_seed_features =
        example.features.end() -
        std::stable_partition(example.features.begin(), example.features.end(), is_context);
    // An example by its seeds stays among these too, or they would be no fair sample.
    if (is_sampled) unlabelled_.push_back(example);
    example.category = is_example ? *votes.begin() : category;
    if (is_example) by_seed_[example.category].push_back(std::move(example));
  }

  Tagger learn(const Inferencer& topics, bool is_exhaustive, Workers workers) {
    const std::size_t num_labels = training_.examples.size();
    training_.most_shares.assign(tagger_.categories.size(), 1);
    training_.is_exhaustive = is_exhaustive;
    training_.rests_on_seeds = add_examples_by_seed();
    training_.num_labelled = training_.examples.size();
    if (!is_exhaustive && unlabelled_.size() < fewest_unlabelled && !training_.rests_on_seeds) {
      messages_.note("nearly every document has a label, so every document will get a category");
      is_exhaustive = true;
    }
    std::ranges::move(unlabelled_, std::back_inserter(training_.examples));
    training_.num_categories = tagger_.categories.size();
    training_.is_exhaustive = tagger_.is_exhaustive = is_exhaustive;
    keep_common_features();
    if (!is_exhaustive) find_topics(topics, workers.threads);
    fit_tagger(tagger_, training_, workers.threads, workers.stop);
    if (workers.stop != nullptr && *workers.stop) return {};
    find_words();
    tagger_.labelled.assign(training_.examples.begin(),
                            training_.examples.begin() + static_cast<std::ptrdiff_t>(num_labels));
    return std::move(tagger_);
  }

 private:
  std::vector<Feature> features_of(Tagger::Words words, std::string_view text) {
    std::vector<Feature> features;
    for_each_feature(words, text, [&](std::string_view feature, double count) {
      features.push_back({static_cast<std::uint32_t>(features_.add(feature)), static_cast<float>(count)});
    });
    collect_features(features);
    return features;
  }

  void add_labelled(Example example) {
    ++tagger_.categories[example.category].num_examples;
    training_.examples.push_back(std::move(example));
  }

  /// A category with enough labels needs only the seeds themselves. Returns whether any rests on its seeds.
  bool add_examples_by_seed() {
    bool rests_on_seeds = false;
    for (std::uint32_t number = 0; number < tagger_.categories.size(); ++number) {
      Category& category = tagger_.categories[number];
      std::vector<Example>& examples = by_seed_[number];
      if (!examples.empty() && category.num_examples < few_labels) {
        rests_on_seeds = true;
        if (!training_.is_exhaustive)
          training_.most_shares[number] = most_per_seeded * (with_seeds_[number] + 1) / (searched_ + 1);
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

  /// Those of the labelled examples come first. Of the others, a feature needs two documents.
  void keep_common_features() {
    std::vector<double> documents(features_.size());
    std::vector<double> priorities(features_.size());
    for (const Example& example : training_.examples) {
      for (const Feature feature : example.features) {
        ++documents[feature.id];
        priorities[feature.id] += example.category == Example::unlabelled ? 1
                                  : example.context().empty()             ? HUGE_VAL
                                                                          : 2;
      }
    }
    std::vector<std::uint32_t> order(features_.size());
    std::iota(order.begin(), order.end(), 0);
    std::erase_if(order, [&](std::uint32_t id) { return priorities[id] < 2; });
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint32_t id) { return priorities[id]; });
    order.resize(std::min({order.size(), most_features, most_weights / training_.num_categories}));
    std::vector<std::uint32_t> numbers(features_.size(), UINT32_MAX);
    for (const std::uint32_t id : order) {
      numbers[id] = static_cast<std::uint32_t>(tagger_.features.add(features_[word_at(id)]));
      training_.idf.push_back(
          static_cast<float>(smooth_idf(static_cast<double>(training_.examples.size()), documents[id])));
    }
    tagger_.idf = training_.idf;
    const auto is_dropped = [](Feature feature) { return feature.id == UINT32_MAX; };
    for (Example& example : training_.examples) {
      for (Feature& feature : example.features) feature.id = numbers[feature.id];
      example.num_seed_features -=
          std::ranges::count_if(std::span(example.features).last(example.num_seed_features), is_dropped);
      std::erase_if(example.features, is_dropped);
    }
  }

  void find_topics(const Inferencer& inferencer, ThreadPool& threads) {
    training_.num_topics = model_.num_topics();
    const WordMap known(tagger_.features, model_.lexicon.words);
    threads.for_each(training_.examples.size(), [&](std::size_t at, std::size_t) {
      std::vector<Term> terms;
      for (const Feature feature : training_.examples[at].features) terms.push_back({word_at(feature.id), 1});
      known.translate(terms);
      collect(terms);
      std::vector<double> counts(model_.num_topics());
      if (!terms.empty()) inferencer.infer(terms, counts);
      training_.examples[at].topic =
          static_cast<std::uint32_t>(std::ranges::max_element(counts) - counts.begin());
    });
  }

  /// The model's words that are common in a category's examples, and speak most for it.
  void find_words() {
    WeightTable merits(tagger_.features.size(), training_.num_categories);
    for (const Example& example : training_.labelled()) {
      for (const Feature feature : example.features)
        merits[feature.id][example.category] += tagger_.mixture.gains[feature.id][example.category];
    }
    std::vector<std::size_t> words;
    for (std::size_t feature = 0; feature < tagger_.features.size(); ++feature) {
      if (model_.lexicon.words.contains(tagger_.features[word_at(feature)])) words.push_back(feature);
    }
    for (std::size_t number = 0; number < training_.num_categories; ++number) {
      std::ranges::stable_sort(words, std::greater{},
                               [&](std::size_t feature) { return merits[feature][number]; });
      for (const std::size_t feature : std::span(words).first(std::min(words.size(), words_of_category))) {
        if (merits[feature][number] > 0)
          tagger_.categories[number].words.emplace_back(tagger_.features[word_at(feature)]);
      }
    }
  }

  const TopicModel& model_;
  Messages& messages_;
  Tagger tagger_;
  TrainingSet training_;
  Vocabulary features_;
  std::multimap<std::string, std::uint32_t> seeds_;
  std::map<std::uint32_t, std::vector<Example>> by_seed_;  // The first of each is the seeds themselves.
  std::vector<Example> unlabelled_;
  std::map<std::uint32_t, float> with_seeds_;  // By category, of the searched documents.
  float searched_ = 0;
};

}  // namespace

std::vector<std::pair<std::string, double>> words_of(const RecordView& record, Tokenizer& tokenizer) {
  std::vector<std::pair<std::string, double>> words;
  record.for_each_word(tokenizer,
                       [&](std::string_view word, double count) { words.emplace_back(word, count); });
  return words;
}

TrainingTexts::TrainingTexts(bool is_wanted, bool has_seeds,
                             std::shared_ptr<const std::vector<std::string>> columns)
    : is_wanted_(is_wanted),
      most_unlabelled_(has_seeds ? most_searched_for_seeds : most_learned_unlabelled),
      columns_(std::move(columns)) {}

void TrainingTexts::offer(const Record& record) {
  is_wanted_ |= !record.label.empty();
  if (!is_wanted_) return;
  const std::uint64_t hash = hash_bytes(trim(record.text), hash_bytes(record.counted));
  const auto keep = [&](Sample& sample, std::uint64_t key, std::size_t limit) {
    if (sample.size() == limit && key > sample.rbegin()->first) return;
    Record& kept = sample[key];
    kept.text = shortened(record.text, most_text_bytes);
    kept.counted = record.counted;
    if (sample.size() > limit) sample.erase(std::prev(sample.end()));
  };
  if (record.label.empty()) return keep(unlabelled_, hash, most_unlabelled_);
  for (const auto name : absl::StrSplit(record.label, '\n')) {
    if (labelled_.size() > max_categories) return;  // They will be refused.
    keep(labelled_[std::string(name)], hash, most_labels_of_category);
  }
}

void TrainingTexts::check_labels(const std::vector<std::string>& known, Messages& messages) const {
  if (labelled_.size() > max_categories)
    throw InputError(fmt::format("there are more than {} categories", max_categories),
                     fmt::format("check {}", opt::label_column));
  std::map<std::string, std::string> spellings;
  for (const std::string& name : known) spellings.emplace(plain_label(name), name);
  for (const auto& [name, sample] : labelled_) {
    const auto [first, is_new] = spellings.emplace(plain_label(name), name);
    if (first->second != name)
      throw InputError(fmt::format("the categories {} and {} differ only in case or spaces",
                                   excerpt(first->second), excerpt(name)),
                       "write them alike");
  }
  for (const auto& [name, sample] : labelled_) {
    if (sample.size() >= few_labels || std::ranges::count(known, name) > 0) continue;
    const std::string few =
        fmt::format("the category {} has only {}", excerpt(name), counted(sample.size(), "sample"));
    if (sample.size() == 1) throw InputError(few, "label five or more different documents of each category");
    messages.warn(few + "; label five or more");
  }
}

Tagger TrainingTexts::learn(const TopicModel& model, const Inferencer& topics, bool is_exhaustive,
                            Workers workers, Messages& messages) const {
  TrainingSetBuilder maker(model, messages);
  for (const auto& [topic, said] : model.curation.topics) {
    if (!said.seeds.empty()) maker.add_seeds(said.name, said.seeds);
  }
  if (!model.tagger.empty()) maker.add_earlier(Tagger::read(model.tagger));
  Tokenizer tokenizer(model.text.tokenizer);
  const auto add = [&](const Sample& sample, std::uint32_t category) {
    for (const auto& [hash, record] : sample)
      maker.add(words_of({.document = 0,
                          .id = {},
                          .group = {},
                          .text = record.text,
                          .counted = record.counted,
                          .columns = columns_.get()},
                         tokenizer),
                record.text, category);
  };
  for (const auto& [name, sample] : labelled_) add(sample, maker.category_named(name));
  add(unlabelled_, Example::unlabelled);
  return maker.learn(topics, is_exhaustive, workers);
}

}  // namespace adlda
