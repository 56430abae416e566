#include "tagger/features.h"

#include <algorithm>
#include <cmath>

#include "base/private_data.h"
#include "base/sort_by_id.h"
#include "base/unicode.h"

namespace adlda {
namespace {

/// Visits the characters and character pairs of a text that has ideographs. ASCII letters are skipped, and
/// two ASCII characters (such as digits) never form a pair, so that a Latin name or a number cannot be pieced
/// together from these features.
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

}  // namespace

bool has_ideograph(std::string_view text) {
  for (; !text.empty(); text.remove_prefix(first_character(text).size)) {
    if (is_ideograph(first_character(text).code)) return true;
  }
  return false;
}

void for_each_feature(const TokenizedText& document, Wording wording, const VisitFeature& visit) {
  for (const auto& [word, count] : document.tokens) {
    visit(word, count);
    if (document.text.empty()) visit_characters(word, count, visit);
  }
  if (document.text.empty()) return;
  std::string text = fold(document.text);
  if (wording == Wording::masked && has_ideograph(text)) blank_private(std::string(text), text);
  visit_characters(text, 1, visit);
}

std::vector<Feature> known_features(const TokenizedText& document, Wording wording, const Vocabulary& known) {
  std::vector<Feature> features;
  features.reserve(document.tokens.size() + document.text.size());
  for_each_feature(document, wording, [&](std::string_view feature, double count) {
    if (const auto id = known.find(feature))
      features.push_back({feature_at(to_index(*id)), static_cast<float>(count)});
  });
  collect_features(features);
  return features;
}

void collect_features(std::vector<Feature>& features) {
  sort_by_id(features, &Feature::id);
  std::size_t kept = 0;
  for (const Feature feature : features) {
    if (kept > 0 && features[kept - 1].id == feature.id) {
      features[kept - 1].value += feature.value;
    } else {
      features[kept++] = feature;
    }
  }
  features.resize(kept);
  for (Feature& feature : features) {
    if (feature.value > 1) feature.value = 1 + std::log(feature.value);
  }
}

}  // namespace adlda
