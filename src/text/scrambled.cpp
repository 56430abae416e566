#include "text/cleaning.h"
#include "text/word_list.h"

namespace adlda {
namespace {

// All are empirical. Scrambled text breaks into many stray characters, and swapping two of them back restores
// a word, which takes `least_gain` off the cost.
constexpr std::size_t most_characters_a_stray = 4;
constexpr float least_gain = 5;
constexpr std::size_t least_swaps = 7;
constexpr std::size_t most_characters_a_swap = 20;

/// Whether the stray characters `pieces[at]` and the next are likelier the other way round.
bool were_swapped(std::span<const std::string_view> pieces, std::size_t at) {
  const auto touches_next = [&](std::size_t i) {
    return i + 1 < pieces.size() && pieces[i].end() == pieces[i + 1].begin();
  };
  if (pieces[at].size() != ideograph_bytes || !touches_next(at) || pieces[at + 1].size() != ideograph_bytes)
    return false;
  const std::string_view window(pieces[at > 0 && touches_next(at - 1) ? at - 1 : at].begin(),
                                pieces[touches_next(at + 1) ? at + 2 : at + 1].end());
  bool gains = false;
  for_each_chinese_run(window, [&](std::string_view bytes, std::u16string& run) {
    if (bytes.begin() > pieces[at].begin() || bytes.end() < pieces[at + 1].end()) return;
    const auto place = static_cast<std::size_t>(pieces[at].begin() - bytes.begin()) / ideograph_bytes;
    const float as_written = WordList::packaged().cost_of(run);
    std::swap(run[place], run[place + 1]);
    gains = WordList::packaged().cost_of(run) < as_written - least_gain;
  });
  return gains;
}

}  // namespace

bool is_scrambled(std::span<const std::string_view> pieces) {
  std::size_t characters = 0;
  std::size_t strays = 0;
  for (const std::string_view piece : pieces) {
    if (is_ascii_alphanumeric(piece[0])) continue;
    characters += piece.size() / ideograph_bytes;
    strays += piece.size() == ideograph_bytes ? 1 : 0;
  }
  if (strays < 2 * least_swaps || strays * most_characters_a_stray < characters) return false;
  std::size_t swaps = 0;
  for (std::size_t at = 0; at < pieces.size(); ++at) swaps += were_swapped(pieces, at) ? 1 : 0;
  return swaps >= least_swaps && swaps * most_characters_a_swap >= characters;
}

}  // namespace adlda
