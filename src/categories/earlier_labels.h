#pragma once

#include <set>

#include "tagger/tagger.h"

namespace adlda {

/// The labels that an earlier tagger was fitted to. Only their totals are left, which are dealt out to
/// made-up examples that stand in for the posts.
class EarlierLabels {
 public:
  /// `earlier` must outlive this.
  explicit EarlierLabels(const Tagger& earlier);

  /// Takes `post` out of the totals if it is in them, since it has now been labelled again.
  void forget(const TokenizedText& post);

  /// Returns an example for each post that is left under `label`, which is an index into `Tagger::totals`.
  /// They are in random order, and their features are the earlier tagger's.
  std::vector<Example> stand_ins(std::size_t label) const;

 private:
  /// Returns whether the totals have a post with the digest that `wording` gives.
  bool forget(const TokenizedText& post, Wording wording);

  const Tagger& earlier_;
  std::vector<std::multiset<std::uint32_t>> digests_;  // By label.
  std::vector<std::vector<FeatureCount>> counts_;
};

std::uint32_t digest_of(const TokenizedText& post, Wording wording);

}  // namespace adlda
