#include "recommend/posts.h"

#include <algorithm>

#include "base/private_data.h"
#include "base/unicode.h"

namespace adlda {

AnalyzedPost analyze_post(const Analyzer& analyzer, const TokenizedText& text) {
  constexpr double min_share = 0.02;  // Smaller shares come mostly from the prior.
  AnalyzedPost post;
  post.is_hidden = analyzer.is_hidden(text);
  if (post.is_hidden) return post;

  BagOfWords words = analyzer.bag_of_words(text);
  post.known = std::move(words.known);
  for (const auto& [word, count] : words.unknown) post.unknown.emplace_back(word, count);
  if (text.tokenizer != nullptr) post.leftovers = text.tokenizer->leftovers();
  if (post.known.empty()) return post;

  // Hidden topics keep their shares here. A profile drops them only after normalizing, so that a post that is
  // mostly spam gets a low score.
  for (const auto& [topic, share] : analyzer.unedited_mix(post.known).largest(min_share))
    post.topics.emplace_back(topic_at(topic), static_cast<float>(share));
  std::ranges::sort(post.topics);
  return post;
}

std::string excerpt_of(std::string_view text, std::size_t characters) {
  if (characters == 0) return "";
  // Private data that is cut in two would not be recognized, so a longer piece is masked first and then cut
  // to length.
  constexpr std::size_t margin = 400;
  const std::string masked = without_private(shortened(text, 4 * characters + margin));
  std::size_t end = 0;
  for (; characters > 0 && end < masked.size(); --characters)
    end += first_character(std::string_view(masked).substr(end)).size;
  return shortened(masked, end);
}

}  // namespace adlda
