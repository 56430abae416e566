#include "analysis/analyzer.h"

#include <algorithm>
#include <cmath>

namespace adlda {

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

const Inferencer& Analyzer::inferencer() const {
  std::call_once(has_inferencer_, [&] { inferencer_ = make_inferencer(model_, settings_); });
  return *inferencer_;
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
    std::vector<double> found = shares(words.known);
    if (needs_topics) analysis.topics = largest_shares(found, model_.curation, options.min_share);
    if (options.with_all_shares) analysis.all_shares = std::move(found);
  }

  if (options.with_category && model_.tagger) {
    Tag found = tag(text);
    if (found.category) analysis.category = model_.tagger->categories[*found.category].name;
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

std::vector<double> Analyzer::unedited_shares(std::span<const Term> known) const {
  if (known.empty()) return {};
  check_length(total_weight(known));
  std::vector<double> found(model_.num_topics());
  if (model_.text.weighting == Weighting::tf) {
    count_topics(known, found);
  } else {
    std::vector<Term> weighted(known.begin(), known.end());
    apply_weighting(weighted, model_.text.weighting, model_.lexicon);
    count_topics(weighted, found);
  }
  inferencer().to_shares(found, model_.priors);
  return found;
}

std::vector<double> Analyzer::shares(std::span<const Term> known) const {
  std::vector<double> found = unedited_shares(known);
  model_.curation.apply(found);
  return found;
}

void Analyzer::count_topics(std::span<const Term> weighted, std::span<double> counts) const {
  inferencer().infer(weighted, counts);
}

std::vector<double> Analyzer::prior_shares() const {
  std::vector<double> prior(model_.num_topics());
  // A mixture's alpha serves only its initialization, so the sizes of its topics are used too.
  if (default_method(model_.algorithm) == InferenceMethod::mixture)
    std::ranges::copy(model_.counts.topic_totals(), prior.begin());
  counts_to_shares(prior, model_.priors);
  model_.curation.apply(prior);
  return prior;
}

Tag Analyzer::tag(const TokenizedText& text) const {
  return tagger_of(model_).tag(text, model_.lexicon.words);
}

bool Analyzer::is_hidden(const TokenizedText& text) const {
  return model_.hidden_categories.size() > 0 && is_hidden(tag(text));
}

bool Analyzer::is_hidden(const Tag& tag) const {
  return tag.category && model_.hidden_categories.contains(model_.tagger->categories[*tag.category].name);
}

std::vector<TopicShare> largest_shares(std::span<const double> shares, const Curation& curation,
                                       double min_share) {
  constexpr std::size_t usual_topics = 16;
  std::vector<TopicShare> topics;
  topics.reserve(std::min(shares.size(), usual_topics));
  for (std::size_t topic = 0; topic < shares.size(); ++topic) {
    if (shares[topic] >= min_share && curation.is_shown(topic)) topics.push_back({topic, shares[topic]});
  }
  if (topics.empty() && !shares.empty()) {  // An empty list would mean that no word is known.
    const auto largest = std::ranges::max_element(shares);
    topics.push_back({static_cast<std::size_t>(largest - shares.begin()), *largest});
  }
  std::ranges::sort(topics, {}, [](TopicShare each) { return std::pair(-each.share, each.topic); });
  return topics;
}

void categorize_by_name(Analysis& analysis, const Curation& curation) {
  if (analysis.topics.empty() || curation.of(analysis.topics[0].topic).name.empty()) return;
  analysis.category = curation.of(analysis.topics[0].topic).name;
  analysis.confidence = analysis.topics[0].share;
}

}  // namespace adlda
