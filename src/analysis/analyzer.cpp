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
  return tagger_of(model_).tag(text, model_.lexicon.words);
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
