#include "text/dictionary.h"

#include <algorithm>
#include <cmath>

#include "base/unicode.h"

namespace adlda {
namespace {

/// Whether a cut at `at` would fall inside a Latin word or a number: the entry "app" must not split "apple".
bool inside_latin_word(std::string_view text, std::size_t at) {
  return at > 0 && at < text.size() && is_ascii_alphanumeric(text[at - 1]) && is_ascii_alphanumeric(text[at]);
}

}  // namespace

void Dictionary::add(std::string_view word, double frequency) {
  if (frequency <= 0 || word.empty()) return;
  WordId id{};
  for (std::size_t end = 0; end < word.size();) {
    end += first_character(word.substr(end)).size;
    id = prefixes_.add(word.substr(0, end));
  }
  frequencies_.resize(prefixes_.size());
  frequencies_[to_index(id)] += std::ceil(frequency);  // Whole numbers, so that no order changes the total.
  total_ += std::ceil(frequency);
}

bool Dictionary::extend(const Dictionary& other) {
  const double before = total_;
  for (std::size_t index = 0; index < other.frequencies_.size(); ++index) {
    const std::string_view word = other.prefixes_[word_at(index)];
    const auto own = prefixes_.find(word);
    if (!own || frequencies_[to_index(*own)] == 0) add(word, other.frequencies_[index]);
  }
  return total_ > before;
}

std::vector<Dictionary::Piece> Dictionary::cut(std::string_view text) const {
  if (empty()) return {{text, false}};

  // Viterbi from the end: best[i] is the first step of the likeliest path from byte i on.
  struct Step {
    double cost = 0;
    std::uint32_t size = 0;
    bool is_entry = false;
  };
  std::vector<Step> best(text.size() + 1);
  const double unlisted_cost = std::log(total_) + 1;
  for (std::size_t start = text.size(); start-- > 0;) {
    if ((text[start] & 0xC0) == 0x80) continue;  // Inside a character.
    const auto first = static_cast<std::uint32_t>(first_character(text.substr(start)).size);
    best[start] = {unlisted_cost + best[start + first].cost, first, false};
    if (inside_latin_word(text, start)) continue;
    for (std::size_t end = start; end < text.size();) {
      end += first_character(text.substr(end)).size;
      const auto prefix = prefixes_.find(text.substr(start, end - start));
      if (!prefix) break;
      const double frequency = frequencies_[to_index(*prefix)];
      if (frequency == 0 || inside_latin_word(text, end)) continue;
      const double cost = std::log(total_ / frequency) + best[end].cost;
      const auto size = static_cast<std::uint32_t>(end - start);
      if (cost <= best[start].cost) best[start] = {cost, size, size > first};
    }
  }

  std::vector<Piece> pieces;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t size = std::max<std::size_t>(1, best[at].size);
    if (best[at].is_entry || pieces.empty() || pieces.back().is_entry) {
      pieces.push_back({text.substr(at, size), best[at].is_entry});
    } else {
      pieces.back().text = {pieces.back().text.data(), pieces.back().text.size() + size};
    }
    at += size;
  }
  return pieces;
}

void Dictionary::write(Bytes& out) const {
  prefixes_.write(out);
  for (const double frequency : frequencies_) put_amount(out, frequency);
}

Dictionary Dictionary::read(ByteReader& in) {
  Dictionary dictionary;
  dictionary.prefixes_ = Vocabulary::read(in);
  dictionary.frequencies_.resize(dictionary.prefixes_.size());
  for (double& frequency : dictionary.frequencies_) dictionary.total_ += frequency = in.amount();
  return dictionary;
}

}  // namespace adlda
