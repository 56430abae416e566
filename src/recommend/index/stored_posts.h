#pragma once

#include "recommend/index/tables.h"

// The way from a text to a stored post, and from that to its analysis. A post is always analysed from what is
// stored, so a new model finds what a fresh index would.
namespace adlda {

/// Sets the post's text and words, with private data masked. `words` are those of a document that came
/// counted.
void set_content(StoredPost& post, std::string_view text, std::span<const Token> words = {});

/// It is empty if the model hides the post.
PackedPosts analyze_stored(const Analyzer& analyzer, const StoredPost& post, std::int64_t serial);

/// Gives an analysis the serial and the name that its post has got since.
PackedPosts renamed(const PackedPosts& analysis, const StoredPost& post, std::int64_t serial);

}  // namespace adlda
