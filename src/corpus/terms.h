#pragma once

#include <span>
#include <vector>

#include "base/bytes.h"
#include "base/choices.h"
#include "text/tokenized_text.h"
#include "text/vocabulary.h"

namespace adlda {

/// A word of a document, with its count or weight.
struct Term {
  WordId word;
  double weight;
  bool operator==(const Term&) const = default;
};

/// The words that a corpus or a model knows, and how common each is.
struct Lexicon {
  Vocabulary words;
  std::vector<std::uint64_t> document_frequencies;
  std::uint64_t num_documents = 0;

  std::size_t size() const { return words.size(); }
  /// Adds to the frequency of `word`, which may be new.
  void add(std::string_view word, std::uint64_t documents);

  /// A document with these terms as its words, for a model that has other ids for them.
  TokenizedText spelt_out(std::span<const Term> terms) const;

  void write(Bytes& out) const;
  static Lexicon read(ByteReader& in);
};

/// Maps the word ids of one vocabulary to those of another.
class WordMap {
 public:
  WordMap(const Vocabulary& from, const Vocabulary& to);
  /// Drops the words that `to` lacks, and returns their weight.
  double translate(std::vector<Term>& terms) const;

 private:
  static constexpr WordId lacking{UINT32_MAX};
  std::vector<WordId> ids_;
};

/// Sorts by word and adds up repeats, so that a document has the same form whatever file it came from.
void collect(std::vector<Term>& terms);

double total_weight(std::span<const Term> terms);

/// Throws InputError if a document's length does not fit in 32 bits.
void check_length(double tokens);

/// Turns the counts of collected `terms` into weights.
void apply_weighting(std::vector<Term>& terms, Weighting weighting, const Lexicon& lexicon);

/// Rounds weights stochastically, seeded by the document's own terms, and drops those that become 0. Returns
/// whether any weight was fractional.
bool round_weights(std::vector<Term>& terms);

std::uint64_t hash_terms(std::span<const Term> terms);

void put_terms(Bytes& out, std::span<const Term> terms);
void append_terms(ByteReader& in, std::vector<Term>& terms);

}  // namespace adlda
