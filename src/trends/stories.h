#pragma once

#include <span>

#include "model/typical.h"

namespace adlda {

/// What the posts of one topic and period are about.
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

/// What could serve as a headline: a post's hashtags, then its opening. Each is a part of `text`.
std::vector<std::string> headlines_in(std::string_view text);

Story summarize(std::span<const StoryPost> posts, const Lexicon& lexicon);

}  // namespace adlda
