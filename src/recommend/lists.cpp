#include "recommend/lists.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/strings.h"

namespace adlda {
namespace {

std::string json_strings(std::vector<std::string> texts) {
  std::ranges::transform(texts, texts.begin(), json_string);
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

}  // namespace

std::string json_line(const RecommendedList& list, bool is_from_text, bool has_excerpts) {
  std::vector<std::string> entries;
  for (const Match& match : list.matches) {
    std::string entry = fmt::format(R"({{"id": {}, "score": {:.{}g}, "topics": [{}])", json_string(match.id),
                                    match.score, is_from_text ? 6 : 9, fmt::join(match.topics, ", "));
    if (is_from_text) entry += R"(, "words": )" + json_strings(match.words);
    if (!match.because.empty()) entry += R"(, "because": )" + json_strings(match.because);
    if (match.is_popular) entry += R"(, "popular": true)";
    if (!match.category.empty()) entry += R"(, "category": )" + json_string(match.category);
    if (has_excerpts) entry += R"(, "text": )" + json_string(match.text);
    entries.push_back(entry + '}');
  }
  return fmt::format("{{\"id\": {}, \"matches\": [{}]}}\n", json_string(list.query),
                     fmt::join(entries, ", "));
}

}  // namespace adlda
