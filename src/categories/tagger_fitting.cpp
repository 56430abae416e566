#include "categories/tagger_fitting.h"

#include <fmt/format.h>
#include <unordered_map>

#include "base/random.h"
#include "categories/background.h"
#include "categories/earlier_labels.h"
#include "categories/feature_selection.h"
#include "categories/fitting.h"
#include "categories/seed_examples.h"
#include "tagger/tagger_file.h"

namespace adlda {
namespace {

constexpr std::size_t words_of_category = 12;
constexpr std::size_t texts_per_batch = 4096;
/// This many real posts serve better than any that are drawn.
constexpr std::size_t enough_unlabelled = 500;
constexpr std::size_t max_drawn_documents = 8000;

/// Calls `use(index, post)` for each of `count` texts, in order. The threads tokenize them first.
void for_each_post(std::size_t count, const std::function<const SampledText&(std::size_t)>& text_at,
                   const Analyzer& analyzer, ThreadPool& threads,
                   const std::function<void(std::size_t, const TokenizedText&)>& use) {
  for (std::size_t first = 0; first < count; first += texts_per_batch) {
    std::vector<SampledText> batch(std::min(texts_per_batch, count - first), {{}, {}});
    threads.for_each(batch.size(), [&](std::size_t at, std::size_t) {
      const SampledText& text = text_at(first + at);
      batch[at] = analyzer.with_tokens(
          text.text(), text.words(), [](const TokenizedText& post) { return SampledText({}, post.tokens); });
    });
    for (std::size_t at = 0; at < batch.size(); ++at)
      use(first + at, {text_at(first + at).text(), batch[at].words()});
  }
}

/// Collects documents into a training set, along with the tagger's categories and features, and then fits the
/// tagger.
class TaggerFitter {
 public:
  TaggerFitter(const TaggerBrief& brief, const Analyzer& analyzer, ThreadPool& threads, Messages& messages)
      : brief_(brief),
        analyzer_(analyzer),
        model_(analyzer.model()),
        threads_(threads),
        messages_(messages) {}

  std::shared_ptr<const Tagger> fit(const TrainingTexts& texts, const std::atomic<bool>* stop) && {
    for (const auto& [name, words] : brief_.seeds) add_seeds(name, words);
    add_labelled(texts);
    std::vector<Example> unlabelled = unlabelled_examples(texts);
    check_categories();
    tagger_.was_told_exhaustive = brief_.is_exhaustive;
    training_.is_exhaustive = brief_.is_exhaustive || is_all_labelled(texts);
    if (training_.is_exhaustive && !brief_.is_exhaustive) {
      messages_.note("nearly every document has a label, so every document will get a category");
    } else {
      add_background(texts, unlabelled);
    }
    training_.num_categories = tagger_.categories.size();
    training_.max_shares.assign(training_.num_categories, 1);
    std::move(by_seeds_).add_to(training_, tagger_.categories, messages_);
    training_.num_labelled = training_.examples.size();
    std::ranges::move(unlabelled, std::back_inserter(training_.examples));

    const bool trusts_earlier = brief_.earlier != nullptr && brief_.earlier->wording == Wording::masked;
    const Vocabulary no_features;
    tagger_.features = select_features(training_, features_, model_.lexicon.words,
                                       trusts_earlier ? brief_.earlier->features : no_features);
    tagger_.idf = training_.idf;
    tagger_.is_exhaustive = training_.is_exhaustive;
    if (!training_.is_exhaustive) find_largest_topics();
    fit_classifiers(tagger_, training_, brief_.earlier, threads_, stop);
    if (stop != nullptr && *stop) return nullptr;
    find_category_words();
    round_as_stored(tagger_);
    keep_totals();
    tagger_.none_label = brief_.none_label;
    tagger_.label_type = brief_.label_type;
    return std::make_shared<Tagger>(std::move(tagger_));
  }

 private:
  std::uint32_t category_named(std::string_view name) {
    const auto [entry, is_new] = numbers_.emplace(plain_label(name), tagger_.categories.size());
    if (is_new) {
      tagger_.categories.push_back({std::string(name)});
      tagger_.seeds.emplace_back();
    }
    return entry->second;
  }

  FeatureId id_of(std::string_view feature) { return feature_at(to_index(features_.add(feature))); }

  std::vector<Feature> features_of(const TokenizedText& document) {
    std::vector<Feature> features;
    features.reserve(document.tokens.size() + document.text.size());
    for_each_feature(document, Wording::masked, [&](std::string_view feature, double count) {
      features.push_back({id_of(feature), static_cast<float>(count)});
    });
    collect_features(features);
    return features;
  }

  void add_seeds(std::string_view name, const std::vector<std::string>& words) {
    const std::uint32_t category = category_named(name);
    std::ranges::copy(words, std::back_inserter(tagger_.seeds[category]));
    by_seeds_.add_seeds(category, words);
  }

  void add_example(Example example) {
    for (const std::uint32_t category : example.categories) ++tagger_.categories[category].num_examples;
    num_in_none_ += example.categories.empty() ? 1 : 0;
    training_.examples.push_back(std::move(example));
  }

  void add_labelled(const TrainingTexts& texts) {
    std::optional<EarlierLabels> earlier;
    if (brief_.earlier != nullptr) earlier.emplace(*brief_.earlier);
    std::vector<Example> examples;
    for_each_post(
        texts.labelled.size(), [&](std::size_t at) -> const SampledText& { return texts.labelled[at].text; },
        analyzer_, threads_,
        [&](std::size_t at, const TokenizedText& post) {
          Example example{features_of(post), texts.labelled[at].categories};
          if (example.features.empty()) return;
          example.digest = digest_of(post, Wording::masked);
          examples.push_back(std::move(example));
          lengths_.push_back(post.tokens.size());
          if (earlier) earlier->forget(post);
        });
    // The earlier categories keep their order, but one whose posts have all been labelled otherwise is gone.
    std::vector<std::vector<Example>> stand_ins;
    for (std::size_t label = 0; earlier && label < brief_.earlier->totals.size(); ++label) {
      stand_ins.push_back(earlier->stand_ins(label));
      const std::optional<std::string_view> name = earlier_category(label);
      if (name && (!stand_ins.back().empty() || std::ranges::count(texts.categories, *name) > 0))
        category_named(*name);
    }
    std::map<std::uint32_t, std::uint32_t> numbers;
    for (const Example& example : examples) {
      for (const std::uint32_t category : example.categories) numbers[category];
    }
    for (auto& [category, number] : numbers) number = category_named(texts.categories[category]);
    for (std::uint32_t category = 0; category < texts.categories.size(); ++category) {
      if (!numbers.contains(category))
        messages_.warn(fmt::format("no document with the label {} has a word, so it teaches nothing",
                                   excerpt(texts.categories[category])));
    }
    for (Example& example : examples) {
      for (std::uint32_t& category : example.categories) category = numbers[category];
      add_example(std::move(example));
    }
    for (std::size_t label = 0; label < stand_ins.size(); ++label)
      add_stand_ins(label, std::move(stand_ins[label]));
  }

  /// The category of an index into the earlier tagger's totals. It may since have been declared to mean none.
  std::optional<std::string_view> earlier_category(std::size_t label) const {
    if (label == brief_.earlier->categories.size()) return std::nullopt;
    const std::string& name = brief_.earlier->categories[label].name;
    if (plain_label(name) == plain_label(brief_.none_label)) return std::nullopt;
    return name;
  }

  /// Renumbers the features of an example that has the earlier tagger's.
  Example from_earlier(Example example) {
    for (Feature& feature : example.features)
      feature.id = id_of(brief_.earlier->features[word_at(to_index(feature.id))]);
    return example;
  }

  void add_stand_ins(std::size_t label, std::vector<Example> examples) {
    const std::optional<std::string_view> name = earlier_category(label);
    if (!name && brief_.is_exhaustive) return;
    for (Example& example : examples) {
      if (name) example.categories = {category_named(*name)};
      if ((name ? tagger_.categories[example.categories[0]].num_examples : num_in_none_) >=
          max_labels_of_category)
        return;
      add_example(from_earlier(std::move(example)));
    }
  }

  std::vector<Example> unlabelled_examples(const TrainingTexts& texts) {
    std::vector<Example> examples;
    for_each_post(
        texts.unlabelled.size(), [&](std::size_t at) -> const SampledText& { return texts.unlabelled[at]; },
        analyzer_, threads_,
        [&](std::size_t, const TokenizedText& post) {
          std::optional<Example> example = by_seeds_.search(post, examples.size() < max_unlabelled);
          if (!example || example->features.empty()) return;
          examples.push_back(std::move(*example));
          lengths_.push_back(post.tokens.size());
        });
    return examples;
  }

  void check_categories() const {
    if (tagger_.categories.empty())
      throw InputError("no category has a document with a word", "check the labels and the text");
    for (const std::string& name :
         brief_.earlier != nullptr ? brief_.earlier->names() : std::vector<std::string>()) {
      if (!numbers_.contains(plain_label(name)))
        messages_.warn(
            fmt::format("the category {} is gone, since it has no labels or seeds left", excerpt(name)));
    }
  }

  /// Whether all that the model has seen has a category, and not just the batch at hand.
  bool is_all_labelled(const TrainingTexts& texts) const {
    const auto has_few_labels = [](const Category& category) { return category.num_examples < few_labels; };
    if (texts.unlabelled.size() >= min_unlabelled || num_in_none_ > 0 ||
        (model_.tagger && !model_.tagger->is_exhaustive) ||
        (!brief_.seeds.empty() && std::ranges::any_of(tagger_.categories, has_few_labels)))
      return false;
    if (brief_.earlier != nullptr) return true;
    return model_.lexicon.num_documents > 0 && texts.num_rows >= model_.lexicon.num_documents;
  }

  /// Returns examples for the unlabelled posts of the earlier tagger, unless there are now half as many real
  /// ones.
  std::vector<Example> earlier_background(std::size_t num_real) {
    std::vector<Example> examples;
    for (const auto& [num_posts, counts] : brief_.earlier->background) {
      for (Example& example : deal_out(counts, num_posts)) examples.push_back(std::move(example));
    }
    if (2 * num_real >= examples.size()) return {};
    RandomStream(1).shuffle(std::span(examples));
    examples.resize(std::min(examples.size(), max_unlabelled - num_real));
    for (Example& example : examples) example = from_earlier(std::move(example));
    return examples;
  }

  /// Returns examples for the model's documents that `texts` lacks, if it has only a few unlabelled ones.
  std::vector<Example> drawn_background(const TrainingTexts& texts, std::size_t num_real) {
    const std::uint64_t documents = model_.lexicon.num_documents;  // An imported model does not know it.
    const std::size_t wanted = std::min<std::uint64_t>(
        max_drawn_documents, documents > 0 ? documents - std::min(documents, texts.num_rows) : UINT64_MAX);
    if (num_real >= std::min(enough_unlabelled, wanted / 4) || lengths_.empty()) return {};
    std::vector<Example> examples;
    for (std::vector<Token>& words : draw_documents(model_, wanted - num_real, lengths_))
      examples.push_back(
          {.features = features_of({{}, std::move(words)}), .origin = Example::Origin::stand_in});
    return examples;
  }

  void add_background(const TrainingTexts& texts, std::vector<Example>& unlabelled) {
    const bool has_totals = brief_.earlier != nullptr && !brief_.earlier->background.empty();
    std::vector<Example> made_up =
        has_totals ? earlier_background(unlabelled.size()) : drawn_background(texts, unlabelled.size());
    if (made_up.empty()) return;
    add_loose_features(made_up, brief_.earlier != nullptr
                                    ? shares_by_idf(*brief_.earlier, features_)
                                    : shares_beyond_best_label(training_.examples, features_.size()));
    for (Example& example : made_up) unlabelled.push_back(by_seeds_.search(std::move(example), features_));
    tagger_.has_drawn_background = true;
  }

  void keep_totals() {
    const auto is_lone_pair = [&](FeatureCount count) {
      return count.posts == 1 && training_.is_pair[to_index(count.feature)];
    };
    tagger_.totals = total_by_label(training_.labelled(), training_.num_categories);
    for (LabelTotals& totals : tagger_.totals) std::erase_if(totals.counts, is_lone_pair);
    tagger_.background = total_background(tagger_, training_);
    for (GroupTotals& totals : tagger_.background) std::erase_if(totals.counts, is_lone_pair);
  }

  void find_largest_topics() {
    training_.num_topics = model_.num_topics();
    const WordMap known(tagger_.features, model_.lexicon.words);
    const MixPrior no_prior(std::vector<double>(model_.num_topics()), {});
    threads_.for_each(training_.examples.size(), [&](std::size_t at, std::size_t) {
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
    threads_.for_each(training_.num_categories, [&](std::size_t category, std::size_t) {
      std::unordered_map<FeatureId, float> total_gains;
      for (const Example& example : training_.labelled()) {
        if (std::ranges::count(example.categories, category) == 0) continue;
        for (const Feature feature : example.features)
          total_gains[feature.id] += tagger_.mixture.gains[feature.id][category];
      }
      std::vector<std::pair<float, std::string_view>> words;
      for (const auto& [feature, gain] : total_gains) {
        const std::string_view word = tagger_.features[word_at(to_index(feature))];
        if (gain > 0 && model_.lexicon.words.contains(word)) words.emplace_back(-gain, word);
      }
      std::ranges::sort(words);
      words.resize(std::min(words.size(), words_of_category));
      for (const auto& [loss, word] : words) tagger_.categories[category].words.emplace_back(word);
    });
  }

  const TaggerBrief& brief_;
  const Analyzer& analyzer_;
  const TopicModel& model_;
  ThreadPool& threads_;
  Messages& messages_;
  Tagger tagger_;
  TrainingSet training_;
  std::map<std::string, std::uint32_t> numbers_;  // Of the categories, by their plain names.
  Vocabulary features_;                           // All that the examples have.
  SeedExamples by_seeds_{std::bind_front(&TaggerFitter::features_of, this)};
  std::size_t num_in_none_ = 0;
  std::vector<std::size_t> lengths_;  // Of the posts, in tokens.
};

}  // namespace

std::shared_ptr<const Tagger> fit_tagger(const TrainingTexts& texts, const TaggerBrief& brief,
                                         const Analyzer& analyzer, ThreadPool& threads,
                                         const std::atomic<bool>* stop, Messages& messages) {
  return TaggerFitter(brief, analyzer, threads, messages).fit(texts, stop);
}

std::uint64_t tagger_memory(const TrainingTexts& texts, const TaggerBrief& brief, std::size_t num_threads) {
  FittingSize size{
      .num_categories = texts.categories.size() + brief.seeds.size(),
      .num_labelled = texts.labelled.size(),
      .num_unlabelled = std::clamp(texts.unlabelled.size(), max_drawn_documents, max_unlabelled)};
  // A text has a feature for about every two of its bytes, if it is Chinese, and fewer otherwise.
  std::uint64_t occurrences = 0;
  for (const LabelledText& labelled : texts.labelled) occurrences += labelled.text.num_bytes() / 2;
  for (std::size_t at = 0; at < std::min(texts.unlabelled.size(), max_unlabelled); ++at)
    occurrences += texts.unlabelled[at].num_bytes() / 2;
  for (std::size_t label = 0; brief.earlier != nullptr && label < brief.earlier->totals.size(); ++label) {
    if (label < brief.earlier->categories.size() &&
        std::ranges::count(texts.categories, brief.earlier->categories[label].name) == 0)
      ++size.num_categories;
    size.num_labelled += brief.earlier->totals[label].digests.size();
    for (const FeatureCount count : brief.earlier->totals[label].counts) occurrences += count.posts;
  }
  for (std::size_t group = 0; brief.earlier != nullptr && group < brief.earlier->background.size(); ++group) {
    size.num_unlabelled = max_unlabelled;
    for (const FeatureCount count : brief.earlier->background[group].counts) occurrences += count.posts;
  }
  size.num_features = std::min<std::uint64_t>(max_features(size.num_categories), occurrences);
  constexpr std::size_t bytes_of_example = 2 * sizeof(Example) + 64;  // With its spare and allocated parts.
  return 2 * occurrences * sizeof(Feature) + (size.num_labelled + size.num_unlabelled) * bytes_of_example +
         fitting_memory(size, num_threads);
}

}  // namespace adlda
