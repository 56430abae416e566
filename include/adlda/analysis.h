#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "adlda/defaults.h"

namespace adlda {

/// Which parts of an Analysis are wanted. Leaving out the topics or the category saves their time.
struct AnalysisOptions {
  double min_share = default_min_share;  ///< Smaller shares are left out of `topics`.
  bool with_tokens = true;
  bool with_topics = true;
  bool with_category = true;
  bool with_all_shares = false;
  bool with_reasons = true;  ///< `categories` and `category_words`, if the category is wanted.
};

struct TopicShare {
  std::size_t topic = 0;
  double share = 0;
};

struct CategoryProbability {
  std::string name;
  double probability = 0;
};

/// What a model finds in one text. It is what `adlda infer` and `adlda tokenize --model` print for it.
struct Analysis {
  std::vector<std::string> tokens;  ///< In the text's order, those that the model does not know included.
  double known = 0;                 ///< How many of the tokens are in the model's vocabulary.
  double unknown = 0;

  /// The largest first. It is empty only if no token is known, and then so is `all_shares`.
  std::vector<TopicShare> topics;
  std::vector<double> all_shares;  ///< By topic, summing to 1.

  /// None if no category fits, and `confidence` is then the probability of that. A model without categories
  /// gives the name of the largest topic, if it has been named, with that topic's share.
  std::optional<std::string> category;
  double confidence = 0;
  /// In the order of `Model::categories`. What they lack of 1 is the probability of none.
  std::vector<double> probabilities;
  std::vector<CategoryProbability> categories{};  ///< Up to three, the likeliest first.
  std::vector<std::string> category_words{};      ///< Up to three of its words that most support `category`.
};

/// A category, with what was found of it when it was learned.
struct Category {
  std::string name;
  std::uint64_t num_examples = 0;
  /// By cross-validation, as the recall is. It is NaN unless the labels show how often other posts get the
  /// category: if every post has one, or if enough are labelled as having none.
  double precision = 0;
  double recall = 0;
  double share =
      0;  ///< The fraction of the corpus that it was given to. NaN if only labelled posts were seen.
  std::vector<std::string> words{};
};

}  // namespace adlda
