#include "text/vocabulary.h"

#include <map>

#include "support/catch.h"

namespace adlda {

TEST_CASE("words that differ in one byte or in length get different ids", "[text]") {
  RandomStream random(1);
  Vocabulary vocabulary;
  std::map<std::string, WordId> expected;
  for (int i = 0; i < 100'000; ++i) {
    std::string word(random.below(16), '\0');
    for (char& byte : word) byte = random.below(4) == 0 ? '\xFF' : '\0';
    REQUIRE(vocabulary.contains(word) == expected.contains(word));
    REQUIRE(vocabulary.add(word) == expected.emplace(word, word_at(expected.size())).first->second);
  }
  for (const auto& [word, id] : expected) REQUIRE(vocabulary[id] == word);
}

}  // namespace adlda
