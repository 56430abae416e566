#pragma once

#include <string>
#include <unordered_map>

#include "io/line_reader.h"
#include "records/input.h"

namespace adlda {

/// The words behind the ids of the `ldac`, `uci` and `mm` formats. Without a vocabulary, a word is its id.
class WordNames {
 public:
  /// The file has one word a line, or is a gensim dictionary: `id TAB word TAB frequency`, with ids from 0.
  WordNames(const Input& input, std::uint64_t first_id);

  /// Throws if the list has one more word than the header announces: a title line would shift every word.
  void check_size(std::uint64_t announced, const LineReader& corpus) const;

  /// Valid until the next call. An unknown id is reported at the current line of `corpus`.
  std::string_view word(std::uint64_t id, const LineReader& corpus);

 private:
  std::string file_;
  std::uint64_t first_id_;
  std::unordered_map<std::uint64_t, std::string> words_;
  bool is_dictionary_ = false;
  std::string digits_;
};

}  // namespace adlda
