#include "categories/seed_examples.h"

#include <fmt/format.h>

#include "base/strings.h"
#include "categories/training_texts.h"

namespace adlda {
namespace {

constexpr std::size_t max_examples_by_seed = 300;
constexpr std::size_t few_examples_by_seed = 20;
/// A category that is defined by seeds is assumed to have at most this many documents for each document that
/// contains one of its seeds.
constexpr float max_documents_per_seeded = 10;

}  // namespace

void SeedExamples::add_seeds(std::uint32_t category, const std::vector<std::string>& words) {
  TokenizedText seeds;
  for (const std::string& word : words) {
    seeds_.emplace(word, category);
    seeds.tokens.push_back({word});
  }
  Example example{features_of_(seeds), {category}, Example::Origin::seeds};
  example.num_seed_features = example.features.size();
  examples_[category].push_back(std::move(example));
}

TokenizedText SeedExamples::seeds_among(std::span<const Token> tokens, std::set<std::uint32_t>& votes) {
  TokenizedText seeds;
  for (const Token& token : tokens) {
    for (auto [seed, end] = seeds_.equal_range(token.word); seed != end; ++seed) {
      votes.insert(seed->second);
      seeds.tokens.push_back({seed->first, token.count});
    }
  }
  for (const std::uint32_t vote : votes) ++num_with_seeds_[vote];
  ++num_searched_;
  return seeds;
}

bool SeedExamples::wants_example(const std::set<std::uint32_t>& votes) {
  return votes.size() == 1 && examples_[*votes.begin()].size() <= max_examples_by_seed;
}

// A post that becomes an example through its seeds also stays in the unlabelled sample, which would otherwise
// be biased.
Example SeedExamples::marked(Example example, const TokenizedText& seeds,
                             const std::set<std::uint32_t>& votes) {
  if (votes.empty()) return example;
  const std::vector<Feature> given = features_of_(seeds);
  const auto is_context = [&](Feature feature) {
    return std::ranges::count(given, feature.id, &Feature::id) == 0;
  };
  example.num_seed_features =
      example.features.end() -
      std::stable_partition(example.features.begin(), example.features.end(), is_context);
  if (wants_example(votes)) {
    Example& found = examples_[*votes.begin()].emplace_back(example);
    found.categories = {*votes.begin()};
    found.origin = Example::Origin::seeds;
  }
  return example;
}

std::optional<Example> SeedExamples::search(const TokenizedText& post, bool is_sampled) {
  std::set<std::uint32_t> votes;
  const TokenizedText seeds = seeds_among(post.tokens, votes);
  if (!is_sampled && !wants_example(votes)) return std::nullopt;
  Example example = marked({features_of_(post)}, seeds, votes);
  return is_sampled ? std::optional(std::move(example)) : std::nullopt;
}

Example SeedExamples::search(Example stand_in, const Vocabulary& features) {
  if (seeds_.empty()) return stand_in;
  std::vector<Token> tokens;
  for (const Feature feature : stand_in.features) tokens.push_back({features[word_at(to_index(feature.id))]});
  std::set<std::uint32_t> votes;
  const TokenizedText seeds = seeds_among(tokens, votes);
  return marked(std::move(stand_in), seeds, votes);
}

void SeedExamples::add_to(TrainingSet& training, std::span<Category> categories, Messages& messages) && {
  training.rests_on_seeds = std::ranges::any_of(
      examples_, [&](const auto& entry) { return categories[entry.first].num_examples < few_labels; });
  for (auto& [number, examples] : examples_) {
    Category& category = categories[number];
    const bool has_few_labels = category.num_examples < few_labels;
    // Beside the hundreds of examples that seeds give the others, a few labels alone would be drowned.
    if (!training.rests_on_seeds) examples.resize(1);
    category.num_examples += examples.size() - 1;
    if (has_few_labels) {
      if (!training.is_exhaustive)
        training.max_shares[number] =
            max_documents_per_seeded * (num_with_seeds_[number] + 1) / (num_searched_ + 1);
      if (examples.size() <= few_examples_by_seed)
        messages.warn(fmt::format(
            "the corpus has little of the category {}: its seeds alone are in {}; add seeds or labels",
            excerpt(category.name), counted(examples.size() - 1, "document")));
    }
    std::ranges::move(examples, std::back_inserter(training.examples));
  }
}

}  // namespace adlda
