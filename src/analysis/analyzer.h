#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "adlda/analysis.h"
#include "analysis/inference_settings.h"
#include "tagger/tagger.h"

namespace adlda {

/// A document's tokens, divided by whether the model knows them.
struct BagOfWords {
  std::vector<Term> known;     // Sorted by word, each once with its count.
  std::vector<Token> unknown;  // In the text's order.
};

/// The only way from a text to its topics and its category. Thread-safe.
class Analyzer {
 public:
  /// `model` must outlive it. Making one costs nothing, since its tables are built at their first use.
  explicit Analyzer(const TopicModel& model, const InferenceSettings& settings = {})
      : model_(model), settings_(settings) {}

  const TopicModel& model() const { return model_; }

  /// Tokenizes UTF-8 `text` by the model's rules, adds `words`, and returns `use(the TokenizedText)`.
  template <class Use>
  auto with_tokens(std::string_view text, std::span<const Token> words, Use use) const {
    const BorrowedTokenizer borrowed(*this);
    return use(borrowed.tokenizer.front().tokenize(text, words));
  }

  Analysis analyze(const TokenizedText& text, const AnalysisOptions& options = {}) const;
  Analysis analyze(std::string_view text, std::span<const Token> words,
                   const AnalysisOptions& options) const {
    return with_tokens(text, words,
                       [&](const TokenizedText& tokenized) { return analyze(tokenized, options); });
  }

  // The steps of `analyze`, for callers that need only some of them, or their exact results.

  BagOfWords bag_of_words(const TokenizedText& text) const;
  /// The mix of a document with these `known` words of a BagOfWords. It must not outlive this.
  TopicMix mix(std::span<const Term> known) const { return infer_mix(known, &Tables::prior); }
  /// The same before hidden topics lose their shares, and merged topics pass theirs on.
  TopicMix unedited_mix(std::span<const Term> known) const {
    return infer_mix(known, &Tables::unedited_prior);
  }
  /// The terms are sorted, weighted and not empty.
  ExpectedCounts count_topics(std::span<const Term> weighted) const {
    return tables().inferencer->infer(weighted);
  }
  /// What the results of `mix` refer to.
  const MixPrior& prior() const { return tables().prior; }
  /// The shares that are expected of a document before any word is seen.
  std::vector<double> prior_shares() const;

  /// Throws InputError for a model without categories.
  Tag tag(const TokenizedText& text) const;
  /// Whether the text's category is one that is left out of recommendations and trends.
  bool is_hidden(const TokenizedText& text) const;
  bool is_hidden(const Tag& tag) const;

 private:
  /// A tokenizer serves one thread at a time, and making one takes longer than tokenizing a post. So they are
  /// kept for the next call. Each moves between lists of one node, which allocates nothing.
  struct BorrowedTokenizer {
    explicit BorrowedTokenizer(const Analyzer& lender);
    BorrowedTokenizer(const BorrowedTokenizer&) = delete;
    BorrowedTokenizer& operator=(const BorrowedTokenizer&) = delete;
    ~BorrowedTokenizer();

    const Analyzer& owner;
    mutable std::list<Tokenizer> tokenizer;
  };

  struct Tables {
    std::unique_ptr<Inferencer> inferencer;
    MixPrior prior;
    MixPrior unedited_prior;
  };

  const Tables& tables() const;
  TopicMix infer_mix(std::span<const Term> known, MixPrior Tables::*prior) const;

  const TopicModel& model_;
  InferenceSettings settings_;
  mutable std::once_flag has_tables_;
  mutable std::optional<Tables> tables_;
  mutable std::mutex idle_mutex_;
  mutable std::list<Tokenizer> idle_tokenizers_;
};

/// Gives `analysis` the name of its largest topic for a category, if that topic has one.
void categorize_by_name(Analysis& analysis, const Curation& curation);

}  // namespace adlda
