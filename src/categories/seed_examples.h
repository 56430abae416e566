#pragma once

#include <map>
#include <set>

#include "base/errors.h"
#include "tagger/tagger.h"

namespace adlda {

/// Finds examples for the categories that have seeds: the unlabelled posts with the seeds of just one.
class SeedExamples {
 public:
  using FeaturesOf = std::function<std::vector<Feature>(const TokenizedText&)>;

  explicit SeedExamples(FeaturesOf features_of) : features_of_(std::move(features_of)) {}

  void add_seeds(std::uint32_t category, const std::vector<std::string>& words);

  /// Searches an unlabelled post for seeds. If `is_sampled`, returns it as an unlabelled example.
  std::optional<Example> search(const TokenizedText& post, bool is_sampled);

  /// The same for a made-up post, whose features are among `features`.
  Example search(Example stand_in, const Vocabulary& features);

  /// Adds the examples to `training`, which must have all of its labelled ones and no others. If every
  /// category has enough labels, each gets only the example that lists its seeds.
  void add_to(TrainingSet& training, std::span<Category> categories, Messages& messages) &&;

 private:
  /// Returns those of the tokens that are seeds, and notes their categories in `votes`.
  TokenizedText seeds_among(std::span<const Token> tokens, std::set<std::uint32_t>& votes);
  bool wants_example(const std::set<std::uint32_t>& votes);
  Example marked(Example example, const TokenizedText& seeds, const std::set<std::uint32_t>& votes);

  FeaturesOf features_of_;
  std::multimap<std::string, std::uint32_t, std::less<>> seeds_;
  /// For each category, an example that lists its seeds, followed by the posts that were found by them.
  std::map<std::uint32_t, std::vector<Example>> examples_;
  /// For each category, how many of the `num_searched_` posts contain one of its seeds.
  std::map<std::uint32_t, float> num_with_seeds_;
  float num_searched_ = 0;
};

}  // namespace adlda
