#include "categories/training_texts.h"

#include "base/errors.h"
#include "base/unicode.h"

namespace adlda {
namespace {

constexpr std::size_t max_sampled_bytes = 6000;

}  // namespace

std::string plain_label(std::string_view name) {
  std::string plain = fold(name);
  std::erase(plain, ' ');
  return plain;
}

SampledText::SampledText(std::string_view text, std::span<const Token> words)
    : text_(shortened(text, max_sampled_bytes)) {
  words_.reserve(words.size());
  for (const auto& [word, count] : words) {
    letters_ += word;
    words_.push_back({static_cast<std::uint32_t>(word.size()), static_cast<float>(count)});
  }
}

std::vector<Token> SampledText::words() const {
  std::vector<Token> tokens;
  for (std::size_t start = 0; const auto [size, count] : words_) {
    tokens.push_back({std::string_view(letters_).substr(start, size), count});
    start += size;
  }
  return tokens;
}

}  // namespace adlda
