#pragma once

#include "corpus/terms.h"

namespace adlda {

// Exact tests of whether two posts say the same, by their sets of words. Both posts' terms are sorted by
// word. docs/architecture.md says how they differ from the tests that training and lists use.

/// Whether most of the shorter post's words are in the other, as in a repost with a comment. This is the
/// overlap coefficient, which does not count what the longer post adds.
bool is_repost(std::span<const Term> a, std::span<const Term> b);

/// Whether the posts have the same words, or share several that make up half of all their words. This is the
/// Jaccard index, so a short post is no near-copy of a long one that contains it.
bool is_near_copy(std::span<const Term> a, std::span<const Term> b);

}  // namespace adlda
