#include "text/word_finder.h"

#include <fmt/ranges.h>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/shuffle.h"
#include "base/unicode.h"
#include "text/joining.h"
#include "text/languages/stop_words.h"
#include "text/word_list.h"
#include "text/word_tally.h"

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
  std::uint32_t head = 0;  // The gram of its first n - 1 pieces,
  std::uint32_t tail = 0;  // and that of its last.
  std::uint32_t bytes = 0;
  bool is_fragment = false;
};

/// Element n - 1 has the sequences of n pieces that are common enough to matter.
using Grams = std::vector<std::vector<Gram>>;

/// Counts the sequences of one length after another, on all ranks and threads. All ranks get the same grams.
class GramCounter {
 public:
  GramCounter(std::span<const Bytes> texts, bool finds_phrases, Workers workers)
      : workers_(workers), at_(texts.size()), tallies_(texts.size()) {
    for_each_on_all_ranks(workers, texts.size(), [&](std::size_t text, std::size_t) {
      for (ByteReader in(texts[text]); !in.done();) {
        const std::string_view piece = in.string();
        at_[text].push_back(piece.empty() ? no_gram : static_cast<std::uint32_t>(tallies_[text].add(piece)));
      }
    });
    std::uint64_t own = 0;
    for (const WordTally& tally : tallies_)
      own = std::accumulate(tally.counts.begin(), tally.counts.end(), own);
    total = static_cast<double>(sum_over(workers.ranks, static_cast<std::int64_t>(own)));

    std::vector<Gram>& singles = grams.emplace_back();
    keep_common([&](std::string_view piece, std::uint32_t count) {
      // In a phrase, a word is what a character is in a word.
      singles.push_back(
          {.count = count,
           .bytes = static_cast<std::uint32_t>(finds_phrases ? character_bytes : piece.size())});
    });
    pieces = common_;
    while (grams.size() <= max_learned_pieces) extend();
  }

  Grams grams;
  Vocabulary pieces;  // Numbered as the grams of one piece are.
  double total = 0;   // The number of pieces.

 private:
  /// Sums the tallies, and calls `keep(key, count)` for each sequence that is common.
  template <class Keep>
  void keep_common(Keep keep) {
    const double least = max_share_of_character * Evidence(total).occurrences;
    common_ = {};
    for (const Bytes& share : workers_.ranks.all_gather(sum_tallies(tallies_, least, workers_))) {
      for (ByteReader in(share); !in.done();) {
        const CountedWord found = CountedWord::read(in);
        common_.add(found.word);
        keep(found.word, static_cast<std::uint32_t>(found.count));
      }
    }
  }

  /// Tallies the sequences that are one piece longer, and whose head and tail are both common.
  void tally_longer(std::vector<std::uint32_t>& at, WordTally& tally) const {
    std::vector<std::uint32_t> agreed(tally.counts.size());
    for (std::size_t own = 0; own < agreed.size(); ++own)
      agreed[own] =
          static_cast<std::uint32_t>(common_.find(tally.words[word_at(own)]).value_or(WordId{no_gram}));
    for (std::uint32_t& gram : at) gram = gram == no_gram ? no_gram : agreed[gram];
    tally = {};
    const std::vector<Gram>& shorter = grams.back();
    for (std::size_t place = 0; place + 1 < at.size(); ++place) {
      const std::array parts{std::exchange(at[place], no_gram), at[place + 1]};
      if (parts[0] == no_gram || parts[1] == no_gram) continue;
      if (std::min(shorter[parts[0]].bytes, shorter[parts[1]].bytes) > max_learned_bytes) continue;
      at[place] =
          static_cast<std::uint32_t>(tally.add({reinterpret_cast<const char*>(parts.data()), sizeof parts}));
    }
  }

  void extend() {
    stop_if_requested(workers_, "while learning words");
    for_each_on_all_ranks(workers_, at_.size(),
                          [&](std::size_t text, std::size_t) { tally_longer(at_[text], tallies_[text]); });
    std::vector<Gram>& shorter = grams.back();
    std::vector<Gram> longer;
    keep_common([&](std::string_view key, std::uint32_t count) {
      const auto [head, tail] = load_fixed<std::array<std::uint32_t, 2>>(key.data());
      const std::uint32_t shared_bytes =
          grams.size() > 1 ? grams[grams.size() - 2][shorter[head].tail].bytes : 0;
      const Gram gram{count, head, tail, shorter[head].bytes + shorter[tail].bytes - shared_bytes};
      for (Gram* part : {&shorter[head], &shorter[tail]}) {
        const bool by_character = gram.bytes - part->bytes == character_bytes;
        part->is_fragment |=
            gram.count > (by_character ? max_share_of_character : max_share_of_word) * part->count;
      }
      longer.push_back(gram);
    });
    grams.push_back(std::move(longer));
  }

  Workers workers_;
  /// By text and position, the sequence of the latest length that starts there, as that text's tally numbers
  /// it.
  std::vector<std::vector<std::uint32_t>> at_;
  std::vector<WordTally> tallies_;
  Vocabulary common_;  // The keys of the latest grams.
};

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

std::vector<std::string_view> pieces_of(const GramCounter& counted, std::size_t num_pieces,
                                        std::uint32_t gram) {
  std::vector<std::string_view> pieces;
  for (std::size_t left = num_pieces; left > 0; gram = counted.grams[--left][gram].tail) {
    std::uint32_t first = gram;
    for (std::size_t length = left; length > 1; --length) first = counted.grams[length - 1][first].head;
    pieces.push_back(counted.pieces[WordId{first}]);
  }
  return pieces;
}

/// A gram that may be a word.
struct FoundGram {
  std::uint32_t num_pieces;
  std::uint32_t gram;
  bool is_compound;
};

std::optional<FoundGram> judge(Sought sought, const GramCounter& counted, std::uint32_t num_pieces,
                               std::uint32_t index) {
  const Gram& gram = counted.grams[num_pieces - 1][index];
  const Evidence needed(counted.total);
  if (gram.count < needed.occurrences || gram.bytes > max_learned_bytes) return std::nullopt;
  const std::vector<std::string_view> pieces = pieces_of(counted, num_pieces, index);
  if (std::ranges::any_of(pieces, is_particle)) return std::nullopt;
  const bool has_function_word =
      std::ranges::any_of(pieces, [&](std::string_view piece) { return function_words().contains(piece); });
  const double cohesion = cohesion_of(gram, num_pieces, counted.grams, counted.total);
  const bool is_compound = sought == Sought::words_and_compounds && cohesion >= least_compound_cohesion &&
                           gram.count >= least_phrase_occurrences && gram.bytes >= 4 * character_bytes &&
                           WordList::packaged().contains(fmt::to_string(fmt::join(pieces, "")));
  const bool is_close = sought == Sought::phrases
                            ? !has_function_word && num_pieces <= max_phrase_words &&
                                  cohesion >= least_phrase_cohesion && gram.count >= least_phrase_occurrences
                            : cohesion >= needed.cohesion(gram.bytes / character_bytes, has_function_word);
  if (!is_compound && (!is_close || gram.is_fragment)) return std::nullopt;
  return FoundGram{num_pieces, index, is_compound};
}

}  // namespace

void find_words(Sought sought, std::span<const Bytes> texts, Vocabulary& learned, Workers workers) {
  const bool finds_phrases = sought == Sought::phrases;
  const GramCounter counted(texts, finds_phrases, workers);
  const EqualParts parts(workers);
  std::vector<Bytes> found(parts.num_local);
  for_each_on_all_ranks(workers, found.size(), [&](std::size_t local, std::size_t) {
    for (std::uint32_t num_pieces = 2; num_pieces <= max_learned_pieces; ++num_pieces) {
      for (std::size_t index = parts.at(local); index < counted.grams[num_pieces - 1].size();
           index += parts.size) {
        if (const auto gram = judge(sought, counted, num_pieces, static_cast<std::uint32_t>(index)))
          put_fixed(found[local], *gram);
      }
    }
  });
  std::vector<Candidate> candidates;
  for (const Bytes& share : workers.ranks.all_gather(std::accumulate(found.begin(), found.end(), Bytes()))) {
    for (ByteReader in(share); !in.done();) {
      const auto [num_pieces, gram, is_compound] = in.fixed<FoundGram>();
      candidates.push_back(
          {counted.grams[num_pieces - 1][gram].bytes, pieces_of(counted, num_pieces, gram), is_compound});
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
