#include "tagger/tagger.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/unicode.h"

namespace adlda {
namespace {

/// Below a half, since a tag that is right four times in ten already raises the F1 of most categories.
constexpr double least_probability = 0.4;

using VisitFeature = std::function<void(std::string_view, double)>;

bool has_ideograph(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(first_character(text).size)) {
    if (is_ideograph(first_character(text).code)) return true;
  }
  return false;
}

/// Latin letters come only as words, and digits only one by one, so that no name or number can be read from
/// the features.
void visit_characters(std::string_view text, double count, const VisitFeature& visit) {
  if (!has_ideograph(text)) return;
  for (std::size_t at = 0, before = 0; at < text.size();) {
    const auto [code, size] = first_character(text.substr(at));
    const bool is_feature = code > ' ' && !(code < 0x80 && is_letter(code));
    if (is_feature) visit(text.substr(at, size), count);
    if (is_feature && before > 0 && before + size > 2) visit(text.substr(at - before, before + size), count);
    before = is_feature ? size : 0;
    at += size;
  }
}

// A weight is stored in the upper half of its float, which keeps two or three digits.
void put_table(Bytes& out, const WeightTable& table) {
  put_varint(out, table.width);
  std::vector<std::uint16_t> halves(table.cells.size());
  std::ranges::transform(table.cells, halves.begin(),
                         [](float cell) { return (std::bit_cast<std::uint32_t>(cell) + 0x8000) >> 16; });
  put_array(out, halves);
}

WeightTable read_table(ByteReader& in, std::size_t num_rows, std::size_t least_width) {
  WeightTable table(0, in.below(1 << 16));
  for (const std::uint32_t half : in.array<std::uint16_t>())
    table.cells.push_back(std::bit_cast<float>(half << 16));
  if (table.width < least_width || table.cells.size() != num_rows * table.width) throw MalformedBytes();
  return table;
}

}  // namespace

void for_each_feature(Tagger::Words words, std::string_view text, const VisitFeature& visit) {
  for (const auto& [word, count] : words) {
    visit(word, count);
    if (text.empty()) visit_characters(word, count, visit);
  }
  if (!text.empty()) visit_characters(fold(text), 1, visit);
}

void collect_features(std::vector<Feature>& features) {
  std::ranges::stable_sort(features, {}, &Feature::id);
  std::size_t kept = 0;
  for (const Feature feature : features) {
    const bool repeats = kept > 0 && features[kept - 1].id == feature.id;
    repeats ? static_cast<void>(features[kept - 1].value += feature.value)
            : static_cast<void>(features[kept++] = feature);
  }
  features.resize(kept);
  for (Feature& feature : features)
    feature.value = feature.value > 1 ? 1 + std::log(feature.value) : feature.value;
}

Tag Tagger::tag(Words words, std::string_view text, const Vocabulary& also_known) const {
  std::vector<Feature> known;
  for_each_feature(words, text, [&](std::string_view feature, double count) {
    if (const auto id = features.find(feature))
      known.push_back({static_cast<std::uint32_t>(*id), static_cast<float>(count)});
  });
  const auto is_known = [&](const auto& word) {
    return features.contains(word.first) || also_known.contains(word.first);
  };
  if (known.empty() || std::ranges::none_of(words, is_known))
    return {std::nullopt, 0,
            std::vector(categories.size(), is_exhaustive ? 1 / static_cast<double>(categories.size()) : 0)};
  collect_features(known);
  return tag({mixture.scores(known, categories.size()), svm.scores(known, idf)});
}

Tag Tagger::tag(const ClassScores& scores) const {
  std::vector<double> probabilities = calibration.probabilities(scores);
  const auto best = std::ranges::max_element(probabilities);
  const double none =
      is_exhaustive ? 0 : std::max(0.0, 1 - std::accumulate(probabilities.begin(), probabilities.end(), 0.0));
  const bool fits = *best >= std::min(least_probability, none);
  // The doubt that the ceiling stands for goes to none, or else to all categories alike.
  const double spread = is_exhaustive ? (1 - ceiling) / static_cast<double>(categories.size()) : 0;
  for (double& probability : probabilities) probability = ceiling * probability + spread;
  return {fits ? std::optional<std::size_t>(best - probabilities.begin()) : std::nullopt,
          fits ? *best : ceiling * none, std::move(probabilities)};
}

void Tagger::write(Bytes& out) const {
  put_varint(out, categories.size());
  for (const Category& category : categories) {
    put_string(out, category.name);
    put_varint(out, category.num_examples);
    put_fixed(out, std::array{category.precision, category.recall, category.share});
    put_varint(out, category.words.size());
    for (const std::string& word : category.words) put_string(out, word);
  }
  put_varint(out, is_exhaustive ? 1 : 0);
  put_fixed(out,
            std::array{ceiling, calibration.mixture_weight, calibration.svm_weight, calibration.none_logit});
  put_array(out, calibration.biases);
  features.write(out);
  put_array(out, idf);
  put_array(out, mixture.weights);
  put_table(out, mixture.gains);
  put_table(out, svm.weights);
  for (const Example& example : labelled) {
    put_varint(out, example.category);
    put_array(out, example.features);
  }
}

Tagger Tagger::read(std::string_view bytes) {
  ByteReader in(bytes);
  Tagger tagger{std::vector<Category>(in.count())};
  for (Category& category : tagger.categories) {
    category = {std::string(in.string()), in.varint(), in.fixed<double>(), in.fixed<double>(),
                in.fixed<double>()};
    for (std::size_t left = in.count(); left > 0; --left) category.words.emplace_back(in.string());
  }
  const std::size_t size = tagger.categories.size();
  tagger.is_exhaustive = in.below(2) == 1;
  tagger.ceiling = in.fixed<double>();
  tagger.calibration = {in.fixed<double>(), in.fixed<double>(), in.fixed<double>(), in.array<double>()};
  tagger.features = Vocabulary::read(in);
  const std::size_t num_features = tagger.features.size();
  tagger.idf = in.array<float>();
  tagger.mixture.weights = in.array<float>();
  tagger.mixture.gains = read_table(in, num_features, size);
  tagger.svm.weights = read_table(in, num_features + 1, size);
  if (size == 0 || tagger.calibration.biases.size() != size || tagger.idf.size() != num_features ||
      tagger.mixture.weights.size() != num_features)
    throw MalformedBytes();
  while (!in.done()) {
    const auto category = static_cast<std::uint32_t>(in.below(size));
    const Example& example = tagger.labelled.emplace_back(Example{in.array<Feature>(), category});
    if (std::ranges::any_of(example.features, [&](Feature feature) { return feature.id >= num_features; }))
      throw MalformedBytes();
  }
  return tagger;
}

}  // namespace adlda
