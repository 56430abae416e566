#include "corpus/terms.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/idf.h"
#include "base/sort_by_id.h"

namespace adlda {
namespace {

void weigh_by_tfidf(std::vector<Term>& terms, const Lexicon& lexicon) {
  const auto idf_of = [&](WordId word) {
    return idf(static_cast<double>(lexicon.num_documents),
               static_cast<double>(lexicon.document_frequencies[to_index(word)]));
  };
  double sum = 0;
  for (const Term& term : terms) sum += term.weight * idf_of(term.word);
  if (sum <= 0) return;  // Every word has an idf of 0, so keep the counts.
  const double scale = total_weight(terms) / sum;
  for (Term& term : terms) term.weight *= idf_of(term.word) * scale;
  std::erase_if(terms, [](const Term& term) { return term.weight <= 0; });
}

}  // namespace

void Lexicon::add(std::string_view word, std::uint64_t documents) {
  const WordId id = words.add(word);
  document_frequencies.resize(words.size());
  document_frequencies[to_index(id)] += documents;
}

TokenizedText Lexicon::spelt_out(std::span<const Term> terms) const {
  TokenizedText text;
  text.tokens.reserve(terms.size());
  for (const Term& term : terms) text.tokens.push_back({words[term.word], term.weight});
  return text;
}

void Lexicon::write(Bytes& out) const {
  words.write(out);
  put_varint(out, num_documents);
  for (const std::uint64_t frequency : document_frequencies) put_varint(out, frequency);
}

Lexicon Lexicon::read(ByteReader& in) {
  Lexicon lexicon{Vocabulary::read(in), {}, in.varint()};
  lexicon.document_frequencies.resize(lexicon.size());
  for (std::uint64_t& frequency : lexicon.document_frequencies)
    frequency = in.below(lexicon.num_documents + 1);
  return lexicon;
}

WordMap::WordMap(const Vocabulary& from, const Vocabulary& to) {
  for (std::size_t word = 0; word < from.size(); ++word)
    ids_.push_back(to.find(from[word_at(word)]).value_or(lacking));
}

double WordMap::translate(std::vector<Term>& terms) const {
  double dropped = 0;
  std::size_t kept = 0;
  for (const Term term : terms) {
    if (const WordId id = ids_[to_index(term.word)]; id != lacking) {
      terms[kept++] = {id, term.weight};
    } else {
      dropped += term.weight;
    }
  }
  terms.resize(kept);
  return dropped;
}

void collect(std::vector<Term>& terms) {
  sort_by_id(terms, &Term::word);
  std::size_t kept = 0;
  for (const Term term : terms) {
    if (kept > 0 && terms[kept - 1].word == term.word) {
      terms[kept - 1].weight += term.weight;
    } else {
      terms[kept++] = term;
    }
  }
  terms.resize(kept);
}

double total_weight(std::span<const Term> terms) {
  double total = 0;
  for (const Term& term : terms) total += term.weight;
  return total;
}

void check_length(double tokens) {
  if (tokens <= INT32_MAX) return;
  throw InputError(fmt::format("a document has {:.0f} tokens, past the limit of {}", tokens, INT32_MAX),
                   "split it, or scale its counts down");
}

void apply_weighting(std::vector<Term>& terms, Weighting weighting, const Lexicon& lexicon) {
  if (weighting == Weighting::tfidf) weigh_by_tfidf(terms, lexicon);
  if (weighting != Weighting::binary) return;
  for (Term& term : terms) term.weight = 1;
}

bool round_weights(std::vector<Term>& terms) {
  const auto whole_part = [](const Term& term) {
    return static_cast<double>(static_cast<std::int64_t>(term.weight));
  };
  if (std::ranges::all_of(terms, [&](const Term& term) { return term.weight == whole_part(term); }))
    return false;
  RandomStream random(hash_terms(terms));
  for (Term& term : terms)
    term.weight = whole_part(term) + (random.uniform() < term.weight - whole_part(term) ? 1 : 0);
  std::erase_if(terms, [](const Term& term) { return term.weight == 0; });
  return true;
}

std::uint64_t hash_terms(std::span<const Term> terms) {
  std::uint64_t hash = 0;
  for (const Term& term : terms)
    hash += scramble(scramble(to_index(term.word) + 1) ^ std::bit_cast<std::uint64_t>(term.weight));
  return hash;
}

// A term takes one to four bytes. From the lowest bit: the byte count minus one (2 bits), whether the weight
// is other than 1 (1 bit), and the word id. Unlike a varint, it decodes without a branch. The weights other
// than 1 follow the last term.
void put_terms(Bytes& out, std::span<const Term> terms) {
  put_varint(out, terms.size());
  std::size_t end = out.size();
  out.resize(end + 4 * terms.size());
  char* const bytes = out.data();
  bool any_weight = false;
  for (const Term& term : terms) {
    std::uint32_t code = static_cast<std::uint32_t>(term.word) << 3 | (term.weight != 1 ? 4 : 0);
    const auto extra = static_cast<std::uint32_t>(std::bit_width(code | 1) - 1) / 8;
    code |= extra;
    std::memcpy(bytes + end, &code, 4);
    end += extra + 1;
    any_weight |= (code & 4) != 0;
  }
  out.resize(end);
  if (!any_weight) return;
  for (const Term& term : terms) {
    if (term.weight != 1) put_amount(out, term.weight);
  }
}

void append_terms(ByteReader& in, std::vector<Term>& terms) {
  const std::size_t first = terms.size();
  terms.resize(first + in.count());
  const std::span added = std::span(terms).subspan(first);
  const std::string_view bytes = in.rest();
  std::size_t at = 0;
  std::uint32_t flags = 0;
  for (Term& term : added) {
    std::uint32_t code = 0;
    if (at + 4 <= bytes.size()) {
      code = load_fixed<std::uint32_t>(bytes.data() + at);
    } else if (at < bytes.size()) {
      std::array<char, 4> padded{};
      bytes.copy(padded.data(), 4, at);
      code = load_fixed<std::uint32_t>(padded.data());
    }
    at += (code & 3) + 1;
    code &= UINT32_MAX >> (24 - 8 * (code & 3));
    term = {WordId{code >> 3}, static_cast<double>(~code >> 2 & 1)};  // 0 until its weight is read.
    flags |= code;
  }
  in.take(at);
  if ((flags & 4) == 0) return;
  for (Term& term : added) {
    if (term.weight == 0) term.weight = in.amount();
  }
}

}  // namespace adlda
