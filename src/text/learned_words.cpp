#include "text/learned_words.h"

namespace adlda {

void join_learned(const Vocabulary& learned, std::vector<std::string_view>& pieces) {
  if (learned.size() == 0) return;
  std::size_t kept = 0;
  for (std::size_t first = 0; first < pieces.size();) {
    std::string_view word = pieces[first];
    std::size_t next = first + 1;
    std::string_view joined = word;
    for (std::size_t last = next; last < std::min(pieces.size(), first + max_learned_pieces); ++last) {
      if (pieces[last].data() != joined.data() + joined.size()) break;
      joined = {joined.data(), joined.size() + pieces[last].size()};
      if (joined.size() > max_learned_bytes) break;
      if (!learned.contains(joined)) continue;
      word = joined;
      next = last + 1;
    }
    pieces[kept++] = word;
    first = next;
  }
  pieces.resize(kept);
}

}  // namespace adlda
