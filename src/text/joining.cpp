#include "text/joining.h"

#include <algorithm>
#include <span>

#include "text/languages/stop_words.h"
#include "text/word_list.h"

namespace adlda {
namespace {

using Pieces = std::span<const std::string_view>;

const char* end_of(std::string_view piece) { return piece.data() + piece.size(); }
std::string_view spanning(Pieces pieces) { return {pieces.front().data(), end_of(pieces.back())}; }
std::string_view between(std::string_view first, std::string_view second) {
  return {end_of(first), second.data()};
}
bool is_latin(std::string_view piece) { return is_ascii_alphanumeric(piece[0]); }
bool is_lone_letter(std::string_view piece) { return piece.size() == 1; }

/// `count(rest)` says how many of the pieces that are left make the next word.
template <class Count>
void join_by(std::vector<std::string_view>& pieces, Count count) {
  std::size_t kept = 0;
  for (Pieces rest = pieces; !rest.empty();) {
    const std::size_t taken = count(rest);
    pieces[kept++] = spanning(rest.first(taken));
    rest = rest.subspan(taken);
  }
  pieces.resize(kept);
}

}  // namespace

void join_learned(const Vocabulary& learned, std::vector<std::string_view>& pieces) {
  if (learned.size() == 0) return;
  join_by(pieces, [&](Pieces rest) {
    const bool is_phrase = is_latin(rest[0]);
    std::size_t longest = 1;
    for (std::size_t count = 2;
         count <= std::min(rest.size(), is_phrase ? max_phrase_words : max_learned_pieces); ++count) {
      const std::string_view joined = spanning(rest.first(count));
      if (between(rest[count - 2], rest[count - 1]) != (is_phrase ? " " : "")) break;
      if (!is_phrase && joined.size() > max_learned_bytes) break;
      if (learned.contains(joined)) longest = count;
    }
    return longest;
  });
}

void join_symbols(std::string_view text, std::vector<std::string_view>& pieces) {
  constexpr std::size_t longest_initials = 2;
  const auto are_initials = [](std::string_view piece) {
    return is_latin(piece) && piece.size() <= longest_initials;
  };
  join_by(pieces, [&](Pieces rest) {
    return rest.size() > 1 && are_initials(rest[0]) && are_initials(rest[1]) &&
                   between(rest[0], rest[1]) == "&"
               ? 2
               : 1;
  });
  bool is_in_hashtag = false;  // The second # of #维生素C# ends it.
  const char* seen = text.data();
  for (std::string_view& piece : pieces) {
    if (std::count(std::min(seen, piece.data()), piece.data(), '#') % 2 == 1) is_in_hashtag = !is_in_hashtag;
    const std::string_view after(end_of(piece), end_of(text));
    const bool is_sharp = (piece == "c" || piece == "f") && after.starts_with('#') && !is_in_hashtag;
    if (is_sharp || (is_lone_letter(piece) && after.starts_with("++")))
      piece = {piece.data(), piece.size() + (is_sharp ? 1 : 2)};
    seen = end_of(piece);
  }
}

void join_strays(const Vocabulary& kept, std::vector<std::string_view>& pieces) {
  constexpr std::size_t longest_name = 3;
  const auto is_stray = [&](std::string_view piece) {
    return piece.size() == ideograph_bytes && is_common_ideograph(first_character(piece).code) &&
           !function_words().contains(piece) && !kept.contains(piece);
  };
  std::size_t passed_over = 0;  // What is left of a stretch that is too long for a name.
  join_by(pieces, [&](Pieces rest) -> std::size_t {
    const auto touches = [&](std::size_t at) {
      return at < rest.size() && between(rest[at - 1], rest[at]).empty();
    };
    if (passed_over > 0) return --passed_over, 1;
    if (!touches(1)) return 1;
    if (is_lone_letter(rest[0])) return is_stray(rest[1]) ? 2 : 1;
    if (is_lone_letter(rest[1]) && !(touches(2) && is_stray(rest[2])))
      return is_stray(rest[0]) || rest[0] == "大" || rest[0] == "小" ? 2 : 1;
    std::size_t count = 0;
    while ((count == 0 || touches(count)) && is_stray(rest[count])) ++count;
    if (count <= longest_name) return std::max<std::size_t>(count, 1);
    passed_over = count - 1;
    return 1;
  });
}

}  // namespace adlda
