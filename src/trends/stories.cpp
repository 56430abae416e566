#include "trends/stories.h"

#include <cmath>
#include <functional>
#include <map>

#include "base/idf.h"
#include "base/private_data.h"
#include "base/unicode.h"
#include "base/white_space.h"
#include "corpus/word_overlap.h"

namespace adlda {
namespace {

constexpr std::size_t story_words = 8;
constexpr std::size_t story_examples = 3;
constexpr std::size_t max_hashtags = 12;
constexpr std::size_t max_headline_characters = 40;
constexpr std::size_t min_opening_bytes = 18;
constexpr std::u32string_view sentence_ends = U"#*!?;\n。！？；【】\u200b";

/// Returns the longest prefix of `text` that has at most `limit` characters and contains none of `ends`.
std::string_view prefix_before(std::string_view text, std::u32string_view ends, std::size_t limit) {
  std::size_t at = 0;
  for (; at < text.size() && limit > 0; --limit) {
    const auto [code, size] = first_character(text.substr(at));
    if (ends.find(code) != std::u32string_view::npos) break;
    at += size;
  }
  return text.substr(0, at);
}

/// Returns the hashtag at the start of `text`, which is the text after a #, or an empty view if there is
/// none. On Weibo a hashtag ends at a second #, and elsewhere it is a single word.
std::string_view hashtag_at(std::string_view text) {
  const std::string_view closed = prefix_before(text, U"#\n", max_headline_characters);
  if (text.substr(closed.size()).starts_with('#') && trim(closed) == closed) return closed;
  const std::string_view word = prefix_before(text, U" #\n,.:;!?)，。！？", max_headline_characters);
  return !word.empty() && is_letter(first_character(word).code) ? word : std::string_view();
}

/// Returns the candidate headline that occurs in the most posts. Ties go to the one whose posts have the
/// larger total share of the topic, and then to the longer one.
std::string commonest_headline(std::span<const StoryPost> posts) {
  std::map<std::string_view, std::pair<std::size_t, double>> tallies;
  for (const StoryPost& post : posts) {
    for (const std::string& headline : post.headlines) {
      ++tallies[headline].first;
      tallies[headline].second += post.document.share;
    }
  }
  const auto best = std::ranges::max_element(
      tallies, {}, [](const auto& tally) { return std::pair(tally.second, tally.first.size()); });
  return best == tallies.end() ? "" : std::string(best->first);
}

using PostCounts = std::map<WordId, double>;

PostCounts count_posts(std::span<const StoryPost> posts) {
  PostCounts counts;
  for (const StoryPost& post : posts) {
    for (const Term& term : post.document.terms) ++counts[term.word];
  }
  return counts;
}

/// Returns the words that rank highest by the number of these posts that contain them, times their IDF. A
/// word that occurs in only one post is left out, because it could identify the writer.
std::vector<std::string> distinctive_story_words(const PostCounts& counts, const Lexicon& lexicon) {
  std::vector<std::pair<double, std::string_view>> ranked;
  for (const auto& [word, count] : counts) {
    // The counts are smoothed so that the IDF is positive, even for a word that occurs in none or
    // in all of the model's documents.
    const double weight = idf(static_cast<double>(lexicon.num_documents + 2),
                              static_cast<double>(lexicon.document_frequencies[to_index(word)] + 1));
    if (count > 1) ranked.emplace_back(-count * weight, lexicon.words[word]);
  }
  std::ranges::sort(ranked);
  std::vector<std::string> words;
  for (const auto& [rank, word] : ranked) {
    if (words.size() < story_words && without_private(word) == word) words.emplace_back(word);
  }
  return words;
}

/// Chooses the example posts, none of which is a repost of another. Posts that contain the headline come
/// first, and among them those whose words the other posts use too. Ranking by the topic's share alone would
/// not do, because an advertisement that only borrows the hashtag can have a large share.
std::vector<TypicalDocument> typical_posts(std::span<const StoryPost> posts, const PostCounts& counts,
                                           const std::string& headline) {
  std::vector<std::tuple<bool, double, const TypicalDocument*>> ranked;
  for (const auto& [document, headlines] : posts) {
    double shared = 0;
    for (const Term& term : document.terms) shared += std::log(counts.at(term.word));
    ranked.emplace_back(std::ranges::count(headlines, headline) == 0,
                        -document.share * shared / std::sqrt(document.terms.size() + 1), &document);
  }
  std::ranges::sort(ranked);
  std::vector<TypicalDocument> best;
  for (const auto& [lacks_headline, rank, document] : ranked) {
    const auto is_alike = [&terms = document->terms](const TypicalDocument& other) {
      return is_repost(terms, other.terms);
    };
    if (best.size() < story_examples && std::ranges::none_of(best, is_alike)) best.push_back(*document);
  }
  for (TypicalDocument& document : best) document.terms = {};
  return best;
}

}  // namespace

std::vector<std::string> headlines_in(std::string_view text) {
  std::vector<std::string> found;
  const auto add = [&](std::string_view part) {
    if (!part.empty() && std::ranges::count(found, part) == 0) found.emplace_back(part);
  };
  std::string_view opening;
  while (!text.empty() && found.size() < max_hashtags) {
    const auto [code, size] = first_character(text);
    std::size_t length = size;
    if (code == '#') {
      const std::string_view tag = hashtag_at(text.substr(1));
      add(tag);
      length += tag.size() + (text.substr(1 + tag.size()).starts_with('#') && !tag.empty() ? 1 : 0);
    } else if (text.starts_with("http")) {
      length = prefix_before(text, U" \n", SIZE_MAX).size();
    } else if (opening.empty() && is_letter(code)) {
      const std::string_view sentence = prefix_before(text, sentence_ends, max_headline_characters);
      if (sentence.size() >= min_opening_bytes) opening = trim(sentence);
      length = sentence.size();
    }
    text.remove_prefix(length);
  }
  add(opening);
  return found;
}

Story summarize(std::span<const StoryPost> posts, const Lexicon& lexicon) {
  const PostCounts counts = count_posts(posts);
  const std::string headline = commonest_headline(posts);
  return {.posts = posts.size(),
          .headline = headline,
          .words = distinctive_story_words(counts, lexicon),
          .examples = typical_posts(posts, counts, headline)};
}

}  // namespace adlda
