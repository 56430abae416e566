#include "tagger/tagger_file.h"

#include <algorithm>
#include <array>
#include <bit>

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
  for (const Example& example : tagger.labelled) {
    put_varint(out, example.category);
    put_array(out, example.features);
  }
  return out;
}

Tagger read_tagger(std::string_view stored) {
  ByteReader in(stored);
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
  while (!in.done()) {
    const auto category = static_cast<std::uint32_t>(in.below(size));
    const Example& example = tagger.labelled.emplace_back(Example{in.array<Feature>(), category});
    if (std::ranges::any_of(example.features,
                            [&](Feature feature) { return to_index(feature.id) >= num_features; }))
      throw MalformedBytes();
  }
  return tagger;
}

void round_as_stored(Tagger& tagger) {
  for (WeightTable* table : {&tagger.mixture.gains, &tagger.svm.weights}) {
    for (float& weight : table->cells) weight = from_bfloat16(to_bfloat16(weight));
  }
}

}  // namespace adlda
