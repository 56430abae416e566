#include "tagger/tagger_file.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace adlda {
namespace {

// A weight is stored as a bfloat16, the upper half of its float, which keeps two or three significant digits.
std::uint16_t to_bfloat16(float weight) {
  return static_cast<std::uint16_t>((std::bit_cast<std::uint32_t>(weight) + 0x8000) >> 16);
}
float from_bfloat16(std::uint32_t half) { return std::bit_cast<float>(half << 16); }

void put_table(Bytes& out, const WeightTable& table) {
  put_varint(out, table.width);
  std::vector<std::uint16_t> halves(table.cells.size());
  std::ranges::transform(table.cells, halves.begin(), to_bfloat16);
  put_array(out, halves);
}

WeightTable read_table(ByteReader& in, std::size_t num_rows, std::size_t min_width) {
  WeightTable table(0, in.below(1 << 16));
  const std::vector<std::uint16_t> halves = in.array<std::uint16_t>();
  if (table.width < min_width || halves.size() != num_rows * table.width) throw MalformedBytes();
  table.cells.resize(halves.size());
  std::ranges::transform(halves, table.cells.begin(), from_bfloat16);
  return table;
}

/// The part that both sections start with.
Tagger read_classifiers(ByteReader& in) {
  Tagger tagger{std::vector<Category>(in.count())};
  for (Category& category : tagger.categories) {
    category = {.name = std::string(in.string()),
                .num_examples = in.varint(),
                .precision = in.fixed<double>(),
                .recall = in.fixed<double>(),
                .share = in.fixed<double>()};
    for (std::size_t left = in.count(); left > 0; --left) category.words.emplace_back(in.string());
  }
  const std::size_t size = tagger.categories.size();
  tagger.is_exhaustive = in.below(2) == 1;
  tagger.ceiling = in.fixed<double>();
  tagger.calibration = {.mixture_weight = in.fixed<double>(),
                        .svm_weight = in.fixed<double>(),
                        .none_logit = in.fixed<double>(),
                        .biases = in.array<double>()};
  tagger.features = Vocabulary::read(in);
  const std::size_t num_features = tagger.features.size();
  tagger.idf = in.array<float>();
  tagger.mixture.weights = in.array<float>();
  tagger.mixture.gains = read_table(in, num_features, size);
  tagger.svm.weights = read_table(in, num_features + 1, size);
  if (size == 0 || tagger.calibration.biases.size() != size || tagger.idf.size() != num_features ||
      tagger.mixture.weights.size() != num_features)
    throw MalformedBytes();
  tagger.seeds.resize(size);
  return tagger;
}

void put_counts(Bytes& out, std::span<const FeatureCount> counts) {
  put_varint(out, counts.size());
  for (std::size_t next = 0; const auto [feature, posts] : counts) {
    put_varint(out, to_index(feature) - next);
    put_varint(out, posts);
    next = to_index(feature) + 1;
  }
}

std::vector<FeatureCount> read_counts(ByteReader& in, std::size_t num_features) {
  std::vector<FeatureCount> counts;
  for (std::size_t left = in.varint(), next = 0; left > 0; --left, ++next) {
    next += in.below(num_features - next);
    counts.push_back({feature_at(next), static_cast<std::uint32_t>(in.varint())});
  }
  return counts;
}

}  // namespace

Bytes stored_form(const Tagger& tagger) {
  Bytes out;
  put_varint(out, tagger.categories.size());
  for (const Category& category : tagger.categories) {
    put_string(out, category.name);
    put_varint(out, category.num_examples);
    put_fixed(out, std::array{category.precision, category.recall, category.share});
    put_varint(out, category.words.size());
    for (const std::string& word : category.words) put_string(out, word);
  }
  put_varint(out, tagger.is_exhaustive ? 1 : 0);
  put_fixed(out, std::array{tagger.ceiling, tagger.calibration.mixture_weight, tagger.calibration.svm_weight,
                            tagger.calibration.none_logit});
  put_array(out, tagger.calibration.biases);
  tagger.features.write(out);
  put_array(out, tagger.idf);
  put_array(out, tagger.mixture.weights);
  put_table(out, tagger.mixture.gains);
  put_table(out, tagger.svm.weights);
  put_varint(out, static_cast<std::uint64_t>(tagger.wording));
  put_varint(out, tagger.was_told_exhaustive ? 1 : 0);
  put_varint(out, tagger.has_drawn_background ? 1 : 0);
  put_varint(out, tagger.has_few_in_none ? 1 : 0);
  put_varint(out, static_cast<std::uint64_t>(tagger.label_type));
  put_string(out, tagger.none_label);
  for (const std::vector<std::string>& seeds : tagger.seeds) {
    put_varint(out, seeds.size());
    for (const std::string& seed : seeds) put_string(out, seed);
  }
  for (const auto& [digests, counts] : tagger.totals) {
    put_array(out, digests);
    put_counts(out, counts);
  }
  for (const auto& [num_posts, counts] : tagger.background) {
    put_varint(out, num_posts);
    put_counts(out, counts);
  }
  return out;
}

Tagger read_tagger(std::string_view stored) {
  ByteReader in(stored);
  Tagger tagger = read_classifiers(in);
  tagger.wording = static_cast<Wording>(in.below(2));
  tagger.was_told_exhaustive = in.below(2) == 1;
  tagger.has_drawn_background = in.below(2) == 1;
  tagger.has_few_in_none = in.below(2) == 1;
  tagger.label_type = static_cast<LabelType>(in.below(4));
  tagger.none_label = in.string();
  for (std::vector<std::string>& seeds : tagger.seeds) {
    for (std::size_t left = in.count(); left > 0; --left) seeds.emplace_back(in.string());
  }
  tagger.totals.resize(tagger.categories.size() + 1);
  for (LabelTotals& totals : tagger.totals)
    totals = {in.array<std::uint32_t>(), read_counts(in, tagger.features.size())};
  while (!in.done())
    tagger.background.push_back({in.below(1 << 20), read_counts(in, tagger.features.size())});
  return tagger;
}

Tagger read_first_tagger(std::string_view stored) {
  ByteReader in(stored);
  Tagger tagger = read_classifiers(in);
  tagger.wording = Wording::raw;
  tagger.was_told_exhaustive = tagger.is_exhaustive;
  std::vector<Example> labelled;
  while (!in.done()) {
    const auto category = static_cast<std::uint32_t>(in.below(tagger.categories.size()));
    Example& example = labelled.emplace_back(Example{in.array<Feature>(), {category}});
    std::vector<std::string_view> spelt;
    for (const Feature feature : example.features) {
      if (to_index(feature.id) >= tagger.features.size()) throw MalformedBytes();
      spelt.push_back(tagger.features[word_at(to_index(feature.id))]);
    }
    example.digest = digest_of(std::move(spelt));
  }
  tagger.totals = total_by_label(labelled, tagger.categories.size());
  for (Category& category : tagger.categories) {
    if (!tagger.is_exhaustive) category.precision = NAN;  // It was a guess.
  }
  return tagger;
}

void round_as_stored(Tagger& tagger) {
  for (WeightTable* table : {&tagger.mixture.gains, &tagger.svm.weights}) {
    for (float& weight : table->cells) weight = from_bfloat16(to_bfloat16(weight));
  }
}

}  // namespace adlda
