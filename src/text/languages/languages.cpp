#include "text/languages/languages.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/unicode.h"
#include "base/white_space.h"
#include "text/languages/stop_words.h"

namespace adlda {
namespace {

// Running text has 30 to 50% of function words, and a text in another language has a few by chance.
constexpr double least_share_of_text = 0.15;
constexpr double least_in_text = 2;
constexpr std::size_t least_texts = 5;
constexpr std::size_t least_distinct = 5;

bool is_hiragana(std::string_view word) {
  for (; !word.empty(); word.remove_prefix(first_character(word).size)) {
    if (first_character(word).code < U'ぁ' || first_character(word).code > U'ゖ') return false;
  }
  return true;
}

/// Japanese writes its endings in hiragana, which ICU cuts into more pieces than a list can foresee.
void add_frequent_hiragana(const std::vector<std::vector<std::string>>& texts, std::size_t num_japanese,
                           Vocabulary& words) {
  std::map<std::string_view, std::size_t> uses;
  for (const std::vector<std::string>& text : texts) {
    for (const std::string& word : text) {
      if (is_hiragana(word)) ++uses[word];
    }
  }
  for (const auto& [word, count] : uses) {
    if (count > 1 && 200 * count >= num_japanese) words.add(word);
  }
}

struct LanguageTally {
  explicit LanguageTally(const FunctionWordList& list) : name(list.language) {
    const std::string folded = fold(list.words);
    std::vector<std::string_view> listed;
    split_fields(folded, listed);
    for (const std::string_view word : listed) words.add(word);
  }

  /// A lone Latin letter tells nothing, since lists of codes have them too.
  bool is_shown_by(const std::string& word) const { return word.size() > 1 && words.contains(word); }

  std::string_view name;
  Vocabulary words;
  std::size_t num_texts = 0;
  std::map<std::string, std::size_t> uses{};  // Of its function words, in its own texts.
  std::set<std::string> spellings{};          // The same, as they were written.
};

}  // namespace

FoundLanguages find_languages(const std::vector<std::vector<std::string>>& texts, double least_share) {
  std::vector<LanguageTally> languages{LanguageTally({"English", english_stop_words()}),
                                       LanguageTally({"Chinese", chinese_stop_words()})};
  for (const FunctionWordList& list : other_function_words()) languages.emplace_back(list);
  Vocabulary listed;
  for (const LanguageTally& language : languages) listed.extend(language.words);

  std::map<std::string, std::size_t, std::less<>> all_uses;
  for (const std::vector<std::string>& text : texts) {
    std::vector<std::pair<std::string, const std::string*>> hits;  // Folded, and as written.
    for (const std::string& word : text) {
      if (std::string folded = fold(word); listed.contains(folded))
        hits.emplace_back(std::move(folded), &word);
    }
    for (const auto& hit : hits) ++all_uses[hit.first];
    const auto count_in = [&](const LanguageTally& language) {
      return static_cast<std::size_t>(
          std::ranges::count_if(hits, [&](const auto& hit) { return language.is_shown_by(hit.first); }));
    };
    if (hits.empty()) continue;
    LanguageTally& best = *std::ranges::max_element(languages, {}, count_in);
    // Korean joins most of its particles to other words, and no other language has its letters by chance.
    const double least =
        best.name == "Korean"
            ? 1
            : std::max(least_in_text, least_share_of_text * static_cast<double>(text.size()));
    if (static_cast<double>(count_in(best)) < least) continue;
    ++best.num_texts;
    for (const auto& [folded, written] : hits) {
      if (!best.words.contains(folded)) continue;
      ++best.uses[folded];
      best.spellings.insert(*written);
    }
  }

  std::erase_if(languages, [&](const LanguageTally& language) {
    return language.num_texts < least_texts || language.uses.size() < least_distinct ||
           static_cast<double>(language.num_texts) < least_share * static_cast<double>(texts.size());
  });
  std::map<std::string, std::size_t, std::less<>> own_uses;
  for (const LanguageTally& language : languages) {
    for (const auto& [word, count] : language.uses) own_uses[word] += count;
  }
  FoundLanguages found;
  for (const LanguageTally& language : languages) {
    found.names.push_back(language.name);
    // In the corpus's main language, the texts that were too short to tell are mostly its own too.
    const bool is_main = 2 * language.num_texts > texts.size();
    const auto add = [&](std::string_view spelling) {
      const std::string word = fold(spelling);
      if (is_main || all_uses[word] <= 2 * own_uses[word] + 1) found.function_words.add(spelling);
    };
    for (std::size_t word = 0; word < language.words.size(); ++word) add(language.words[word_at(word)]);
    for (const std::string& spelling : language.spellings) add(spelling);
    if (language.name == "Japanese") add_frequent_hiragana(texts, language.num_texts, found.function_words);
  }
  return found;
}

}  // namespace adlda
