#include "corpus/terms.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"

namespace adlda {
namespace {

void weigh_by_tfidf(std::vector<Term>& terms, const Lexicon& lexicon) {
  const auto idf = [&](WordId word) {
    const auto frequency = static_cast<double>(lexicon.document_frequencies[to_index(word)]);
    return frequency > 0 ? std::log(static_cast<double>(lexicon.num_documents) / frequency) : 0;
  };
  double sum = 0;
  for (const Term& term : terms) sum += term.weight * idf(term.word);
  if (sum <= 0) return;  // Only words that every document has: the counts are all that there is to go by.
  const double scale = total_weight(terms) / sum;
  for (Term& term : terms) term.weight *= idf(term.word) * scale;
  std::erase_if(terms, [](const Term& term) { return term.weight <= 0; });
}

}  // namespace

void Lexicon::add(std::string_view word, std::uint64_t documents) {
  const WordId id = words.add(word);
  document_frequencies.resize(words.size());
  document_frequencies[to_index(id)] += documents;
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
  for (std::size_t word = 0; word < from.size(); ++word) ids_.push_back(to.find(from[word_at(word)]));
}

double WordMap::translate(std::vector<Term>& terms) const {
  double dropped = 0;
  std::size_t kept = 0;
  for (const Term term : terms) {
    if (const auto id = ids_[to_index(term.word)]) {
      terms[kept++] = {*id, term.weight};
    } else {
      dropped += term.weight;
    }
  }
  terms.resize(kept);
  return dropped;
}

void collect(std::vector<Term>& terms) {
  std::sort(terms.begin(), terms.end(), [](const Term& a, const Term& b) { return a.word < b.word; });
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

void put_terms(Bytes& out, std::span<const Term> terms) {
  put_varint(out, terms.size());
  for (const Term& term : terms) {
    const bool once = term.weight == 1;
    put_varint(out, 2 * to_index(term.word) + (once ? 0 : 1));
    if (!once) put_amount(out, term.weight);
  }
}

void append_terms(ByteReader& in, std::vector<Term>& terms) {
  for (std::size_t left = in.count(); left > 0; --left) {
    const std::uint64_t code = in.varint();
    terms.push_back({word_at(code / 2), code % 2 == 0 ? 1 : in.amount()});
  }
}

}  // namespace adlda
