#include "base/white_space.h"

#include <random>

#include "support/catch.h"

namespace adlda {

TEST_CASE("fields and runs are found wherever the blocks of 64 bytes end", "[base]") {
  const std::array<std::string, 5> spaces{" ", "\t", "\u3000", "\u00a0", "\u2003"};
  const std::array<std::string, 5> letters{"a", "猫", "。", "\u00e9", "\x01"};
  std::mt19937 generator(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<std::string> words(generator() % 30);
    std::string text;
    for (std::string& word : words) {
      for (std::size_t left = 1 + generator() % 8; left > 0; --left) word += letters.at(generator() % 5);
      text += spaces.at(generator() % 4 == 0 ? generator() % 5 : 0) + word;
    }
    std::vector<std::string_view> fields;
    split_fields(text, fields);
    REQUIRE(std::vector<std::string>(fields.begin(), fields.end()) == words);

    std::size_t longest = 0;
    std::size_t run = 0;
    for (const char byte : text) longest = std::max(longest, run = byte == ' ' ? 0 : run + 1);
    const std::size_t size = 1 + generator() % 40;
    REQUIRE(has_run_without_space(text, size) == (longest >= size));
  }
}

}  // namespace adlda
