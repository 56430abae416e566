#include "text/word_finder.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>

#include "base/unicode.h"
#include "text/joining.h"
#include "text/languages/stop_words.h"
#include "text/word_list.h"

namespace adlda {
namespace {

constexpr std::uint32_t no_gram = UINT32_MAX;

/// The thresholds for accepting a word, which rise with the square root of the sample's size. A large sample
/// has more templates and chance repeats; in a small one, losing a word as dropped characters costs more.
struct Evidence {
  explicit Evidence(double num_pieces) : occurrences(std::clamp(std::sqrt(num_pieces) / 150, 3.0, 9.0)) {}

  /// The minimum NPMI between the two sides of every split. It is higher for longer sequences and for those
  /// with a function word, which are more often just phrases.
  double cohesion(std::size_t characters, bool has_function_word) const {
    const double for_length =
        characters == 2 ? 0.225 + 0.025 * occurrences : 0.15 * static_cast<double>(characters + 1);
    return has_function_word ? std::max(for_length, 0.45) + 0.12 : for_length;
  }

  double occurrences;
};

/// A sequence with the same neighbour in more than this share of its occurrences is a fragment of
/// something longer. The bound is looser if the neighbour is a whole word, as 医院 often is of 方舱.
constexpr double max_share_of_character = 0.7;
constexpr double max_share_of_word = 0.9;
constexpr std::size_t character_bytes = 3;
/// The words of a phrase mean something alone, so joining them takes more evidence.
constexpr double least_phrase_cohesion = 0.55;
constexpr double least_phrase_occurrences = 8;
/// A compound that the packaged list has takes less.
constexpr double least_compound_cohesion = 0.12;

/// A sequence of n pieces.
struct Gram {
  std::uint32_t count = 0;
  std::uint32_t head = 0;   // The gram of its first n - 1 pieces,
  std::uint32_t tail = 0;   // and that of its last.
  std::uint32_t place = 0;  // Of an occurrence in the text.
  std::uint32_t bytes = 0;
  bool is_fragment = false;
};

/// Element n - 1 has the sequences of n pieces whose parts are common enough to matter.
using Grams = std::vector<std::vector<Gram>>;

/// Appends the n-grams that are one piece longer. `at` maps each text position to its n-gram of the longest
/// level, and is updated to the new level.
void extend_grams(Grams& grams, std::vector<std::uint32_t>& at, const std::vector<std::uint32_t>& text,
                  double min_occurrences) {
  std::vector<Gram>& shorter = grams.back();
  const auto is_common = [&](std::uint32_t gram) {
    return gram != no_gram && shorter[gram].count >= max_share_of_character * min_occurrences;
  };
  Vocabulary ids;
  std::vector<Gram> longer;
  for (std::uint32_t place = 0; place + 1 < at.size(); ++place) {
    const std::array parts{std::exchange(at[place], no_gram), at[place + 1]};
    if (!is_common(parts[0]) || !is_common(parts[1])) continue;
    if (std::min(shorter[parts[0]].bytes, shorter[parts[1]].bytes) > max_learned_bytes) continue;
    at[place] =
        static_cast<std::uint32_t>(ids.add({reinterpret_cast<const char*>(parts.data()), sizeof parts}));
    if (at[place] == longer.size())
      longer.push_back({0, parts[0], parts[1], place, grams[0][text[place]].bytes + shorter[parts[1]].bytes});
    ++longer[at[place]].count;
  }
  for (const Gram& gram : longer) {
    for (Gram* part : {&shorter[gram.head], &shorter[gram.tail]}) {
      const bool by_character = gram.bytes - part->bytes == character_bytes;
      part->is_fragment |=
          gram.count > (by_character ? max_share_of_character : max_share_of_word) * part->count;
    }
  }
  grams.push_back(std::move(longer));
}

/// The least NPMI of the two sides of `gram`, over the places where it can be split.
double cohesion_of(const Gram& gram, std::size_t num_pieces, const Grams& grams, double total) {
  std::vector<double> heads(num_pieces);  // The counts of its first and last n pieces.
  std::vector<double> tails(num_pieces);
  const Gram* head = &gram;
  const Gram* tail = &gram;
  for (std::size_t n = num_pieces - 1; n > 0; --n) {
    heads[n] = (head = &grams[n - 1][head->head])->count;
    tails[n] = (tail = &grams[n - 1][tail->tail])->count;
  }
  double chance = 0;
  for (std::size_t n = 1; n < num_pieces; ++n)
    chance = std::max(chance, heads[n] * tails[num_pieces - n] / total);
  return std::log(gram.count / chance) / std::log(total / gram.count);
}

/// Particles can follow any verb or noun, and are rarely part of a word.
bool is_particle(std::string_view piece) {
  constexpr std::array<std::string_view, 8> particles{"的", "了", "着", "过", "们", "吗", "吧", "呢"};
  return std::ranges::count(particles, piece) > 0;
}

struct Candidate {
  std::size_t bytes;
  std::vector<std::string_view> pieces;
  bool is_compound = false;
  auto operator<=>(const Candidate&) const = default;  // NOLINT: clang-tidy 14 misreads it.
};

/// Words that are whole already, such as 新冠 and 肺炎, are not joined into a phrase.
void add_unless_phrase(const Candidate& candidate, Vocabulary& learned) {
  std::string word;
  word.reserve(candidate.bytes);
  std::vector<std::string_view> pieces;
  for (const std::string_view piece : candidate.pieces) {
    word += piece;
    pieces.push_back(std::string_view(word).substr(word.size() - piece.size()));
  }
  join_learned(learned, pieces);
  if (std::ranges::any_of(pieces, is_single_ideograph)) learned.add(word);
}

}  // namespace

void WordFinder::add_run(std::span<const std::string_view> pieces) {
  for (const std::string_view piece : pieces) text_.push_back(static_cast<std::uint32_t>(pieces_.add(piece)));
  text_.push_back(no_gram);
}

void WordFinder::find(Vocabulary& learned) const {
  const bool finds_phrases = sought_ == Sought::phrases;
  Grams grams(1, std::vector<Gram>(pieces_.size()));
  double total = 0;
  for (const std::uint32_t piece : text_) {
    if (piece == no_gram) continue;
    ++total;
    ++grams[0][piece].count;
    // In a phrase, a word is what a character is in a word.
    grams[0][piece].bytes =
        static_cast<std::uint32_t>(finds_phrases ? character_bytes : pieces_[word_at(piece)].size());
  }
  const Evidence needed(total);
  for (std::vector<std::uint32_t> at = text_; grams.size() <= max_learned_pieces;)
    extend_grams(grams, at, text_, needed.occurrences);

  std::vector<Candidate> candidates;
  for (std::size_t num_pieces = 2; num_pieces <= max_learned_pieces; ++num_pieces) {
    for (const Gram& gram : grams[num_pieces - 1]) {
      if (gram.count < needed.occurrences || gram.bytes > max_learned_bytes) continue;
      Candidate candidate{gram.bytes, {}};
      for (std::size_t i = 0; i < num_pieces; ++i)
        candidate.pieces.push_back(pieces_[word_at(text_[gram.place + i])]);
      if (std::ranges::any_of(candidate.pieces, is_particle)) continue;
      const bool has_function_word = std::ranges::any_of(
          candidate.pieces, [&](std::string_view piece) { return function_words().contains(piece); });
      const double cohesion = cohesion_of(gram, num_pieces, grams, total);
      candidate.is_compound = sought_ == Sought::words_and_compounds && cohesion >= least_compound_cohesion &&
                              gram.count >= least_phrase_occurrences && gram.bytes >= 4 * character_bytes &&
                              WordList::packaged().contains(fmt::to_string(fmt::join(candidate.pieces, "")));
      const bool is_close =
          finds_phrases ? !has_function_word && num_pieces <= max_phrase_words &&
                              cohesion >= least_phrase_cohesion && gram.count >= least_phrase_occurrences
                        : cohesion >= needed.cohesion(gram.bytes / character_bytes, has_function_word);
      if (candidate.is_compound || (is_close && !gram.is_fragment))
        candidates.push_back(std::move(candidate));
    }
  }
  std::ranges::sort(candidates);
  for (const Candidate& candidate : candidates) {
    if (finds_phrases || candidate.is_compound) {
      learned.add(fmt::to_string(fmt::join(candidate.pieces, finds_phrases ? " " : "")));
    } else {
      add_unless_phrase(candidate, learned);
    }
  }
}

}  // namespace adlda
