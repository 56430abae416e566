#pragma once

#include <span>

#include "model/typical.h"

namespace adlda {

/// A summary of the posts of one period that have the same largest topic.
struct Story {
  std::uint64_t posts = 0;
  std::string headline;
  std::vector<std::string> words{};
  std::vector<TypicalDocument> examples{};
};

struct StoryPost {
  TypicalDocument document;
  std::vector<std::string> headlines;
};

/// Returns the candidates for a headline in a post: its hashtags, followed by its opening sentence. Each is a
/// substring of `text`.
std::vector<std::string> headlines_in(std::string_view text);

Story summarize(std::span<const StoryPost> posts, const Lexicon& lexicon);

}  // namespace adlda
