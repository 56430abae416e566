#include "categories/earlier_labels.h"

namespace adlda {

std::uint32_t digest_of(const TokenizedText& post, Wording wording) {
  std::vector<std::string> features;
  for_each_feature(post, wording, [&](std::string_view feature, double) { features.emplace_back(feature); });
  return digest_of(std::vector<std::string_view>(features.begin(), features.end()));
}

EarlierLabels::EarlierLabels(const Tagger& earlier) : earlier_(earlier) {
  for (const LabelTotals& totals : earlier.totals) {
    digests_.emplace_back(totals.digests.begin(), totals.digests.end());
    counts_.push_back(totals.counts);
  }
}

void EarlierLabels::forget(const TokenizedText& post) {
  // The totals may have come down through updates from a tagger that saw the raw text.
  if (!forget(post, Wording::masked)) forget(post, Wording::raw);
}

bool EarlierLabels::forget(const TokenizedText& post, Wording wording) {
  const std::uint32_t digest = digest_of(post, wording);
  bool is_found = false;
  for (std::size_t label = 0; label < digests_.size(); ++label) {
    const auto found = digests_[label].find(digest);
    if (found == digests_[label].end()) continue;
    is_found = true;
    digests_[label].erase(found);
    for (const Feature feature : known_features(post, earlier_.wording, earlier_.features)) {
      const auto count = std::ranges::lower_bound(counts_[label], feature.id, {}, &FeatureCount::feature);
      if (count != counts_[label].end() && count->feature == feature.id && count->posts > 0) --count->posts;
    }
  }
  return is_found;
}

std::vector<Example> EarlierLabels::stand_ins(std::size_t label) const {
  std::vector<Example> examples = deal_out(counts_[label], digests_[label].size());
  for (std::size_t at = 0; const std::uint32_t digest : digests_[label]) examples[at++].digest = digest;
  return examples;
}

}  // namespace adlda
