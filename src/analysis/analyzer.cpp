#include "analysis/analyzer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/private_data.h"

namespace adlda {
namespace {

constexpr std::size_t max_reasons = 3;

std::vector<CategoryProbability> likeliest_categories(const Tag& tag, const Tagger& tagger) {
  std::vector<std::size_t> order(tag.probabilities.size());
  std::iota(order.begin(), order.end(), 0);
  const std::span best = std::span(order).first(std::min(max_reasons, order.size()));
  std::ranges::partial_sort(order, order.begin() + std::ssize(best), {}, [&](std::size_t category) {
    return std::pair(-tag.probabilities[category], category);
  });
  std::vector<CategoryProbability> likeliest;
  for (const std::size_t category : best)
    likeliest.push_back({tagger.categories[category].name, tag.probabilities[category]});
  return likeliest;
}

/// Text that is only split at spaces may still have a phone number or an @name among its words.
std::vector<std::string> first_public_words(std::span<const std::string_view> words) {
  std::vector<std::string> first;
  for (const std::string_view word : words) {
    if (first.size() < max_reasons && value_without_private(word) == word) first.emplace_back(word);
  }
  return first;
}

}  // namespace

Analyzer::BorrowedTokenizer::BorrowedTokenizer(const Analyzer& lender) : owner(lender) {
  std::unique_lock lock(owner.idle_mutex_);
  if (owner.idle_tokenizers_.empty()) {
    lock.unlock();
    tokenizer.emplace_back(owner.model_.text.tokenizer);
  } else {
    tokenizer.splice(tokenizer.begin(), owner.idle_tokenizers_, owner.idle_tokenizers_.begin());
  }
}

Analyzer::BorrowedTokenizer::~BorrowedTokenizer() {
  const std::lock_guard lock(owner.idle_mutex_);
  owner.idle_tokenizers_.splice(owner.idle_tokenizers_.begin(), tokenizer);
}

const Analyzer::Tables& Analyzer::tables() const {
  std::call_once(has_tables_, [&] {
    // A mixture gives a document one topic, so its shares are the topics' probabilities, with no prior added.
    const std::vector<double> alpha = method_for(model_, settings_) == InferenceMethod::mixture
                                          ? std::vector<double>(model_.num_topics())
                                          : model_.priors.alpha;
    tables_ = {make_inferencer(model_, settings_), {alpha, model_.curation}, {alpha, {}}};
  });
  return *tables_;
}

Analysis Analyzer::analyze(const TokenizedText& text, const AnalysisOptions& options) const {
  Analysis analysis;
  if (options.with_tokens) {
    analysis.tokens.reserve(text.tokens.size());
    for (const auto& [word, count] : text.tokens)
      analysis.tokens.insert(analysis.tokens.end(), static_cast<std::size_t>(std::ceil(count)),
                             std::string(word));
  }

  const BagOfWords words = bag_of_words(text);
  analysis.known = total_weight(words.known);
  for (const Token& token : words.unknown) analysis.unknown += token.count;
  const bool needs_topics = options.with_topics || (options.with_category && !model_.tagger);
  if (needs_topics || options.with_all_shares) {
    const TopicMix found = mix(words.known);
    if (needs_topics) analysis.topics = found.largest(options.min_share);
    if (options.with_all_shares) analysis.all_shares = found.dense();
  }

  if (options.with_category && model_.tagger) {
    const std::vector<Feature> features = model_.tagger->features_of(text, model_.lexicon.words);
    Tag found = model_.tagger->tag(features);
    if (found.category) analysis.category = model_.tagger->categories[*found.category].name;
    if (options.with_reasons && !features.empty())
      analysis.categories = likeliest_categories(found, *model_.tagger);
    if (options.with_reasons && found.category)
      analysis.category_words = first_public_words(model_.tagger->words_for(*found.category, text, features));
    analysis.confidence = found.confidence;
    analysis.probabilities = std::move(found.probabilities);
  } else if (options.with_category) {
    categorize_by_name(analysis, model_.curation);
  }
  if (!options.with_topics) analysis.topics.clear();
  return analysis;
}

BagOfWords Analyzer::bag_of_words(const TokenizedText& text) const {
  BagOfWords words;
  words.known.reserve(text.tokens.size());
  for (const Token& token : text.tokens) model_.lexicon.words.prefetch(token.word);
  for (const Token& token : text.tokens) {
    if (const auto id = model_.lexicon.words.find(token.word)) {
      words.known.push_back({*id, token.count});
    } else {
      words.unknown.reserve(text.tokens.size());
      words.unknown.push_back(token);
    }
  }
  collect(words.known);
  return words;
}

TopicMix Analyzer::infer_mix(std::span<const Term> known, MixPrior Tables::*prior) const {
  if (known.empty()) return {};
  check_length(total_weight(known));
  if (model_.text.weighting == Weighting::tf) return (tables().*prior).mix_of(count_topics(known));
  std::vector<Term> weighted(known.begin(), known.end());
  apply_weighting(weighted, model_.text.weighting, model_.lexicon);
  return (tables().*prior).mix_of(count_topics(weighted));
}

std::vector<double> Analyzer::prior_shares() const {
  if (model_.algorithm != Algorithm::mixture) return tables().prior.mix_of({}).dense();
  // A mixture's alpha serves only its initialization, so the sizes of its topics are used too.
  const MixPrior prior(model_.priors.alpha, model_.curation);
  return prior.mix_of(ExpectedCounts::from_dense(model_.counts.topic_totals())).dense();
}

Tag Analyzer::tag(const TokenizedText& text) const {
  const Tagger& tagger = tagger_of(model_);
  return tagger.tag(tagger.features_of(text, model_.lexicon.words));
}

bool Analyzer::is_hidden(const TokenizedText& text) const {
  return model_.hidden_categories.size() > 0 && is_hidden(tag(text));
}

bool Analyzer::is_hidden(const Tag& tag) const {
  return tag.category && model_.hidden_categories.contains(model_.tagger->categories[*tag.category].name);
}

void categorize_by_name(Analysis& analysis, const Curation& curation) {
  if (analysis.topics.empty() || curation.of(analysis.topics[0].topic).name.empty()) return;
  analysis.category = curation.of(analysis.topics[0].topic).name;
  analysis.confidence = analysis.topics[0].share;
}

}  // namespace adlda
