#pragma once

#include <string_view>
#include <vector>

namespace adlda {

class Tokenizer;

/// A word of a document. Only a document that came as counted words has counts other than 1.
struct Token {
  std::string_view word;
  double count = 1;
};

/// A document after its one tokenization. It is valid until its tokenizer is used again.
struct TokenizedText {
  std::string_view text;  // Empty if the document came as words.
  std::vector<Token> tokens;
  const Tokenizer* tokenizer = nullptr;  // The one that has cut `text`, if that is not empty.
};

}  // namespace adlda
