#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/choices.h"

namespace adlda {

/// Tells unsegmented Chinese, other raw text and tokens apart. Each text votes with its length.
class TextKindVote {
 public:
  void add(std::string_view text);
  /// The tokenizer that suits them.
  TokenizerKind winner() const;
  std::size_t size() const { return votes_[0] + votes_[1] + votes_[2]; }

 private:
  TokenizerKind kind_of(std::string_view text);

  std::array<std::size_t, names_of(TokenizerKind{}).size()> votes_{};
  std::vector<std::string_view> fields_;
};

}  // namespace adlda
