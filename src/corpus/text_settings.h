#pragma once

#include <optional>
#include <tuple>

#include "io/framed_file.h"
#include "text/tokenizer.h"

namespace adlda {

/// How records become weighted words. Models and prepared corpora store it.
struct TextSettings {
  TokenizerSettings tokenizer;
  Weighting weighting = Weighting::tf;
  std::uint64_t min_documents = 1;  // For raw text, 0 leaves it to the corpus's size.
  double max_share = 1;
  bool distinct = false;  // Whether near-duplicate documents count only once.

  /// A word of one document relates no two, and in raw text it is mostly a typo or somebody's name. Only a
  /// small corpus needs it.
  std::uint64_t min_documents_among(std::uint64_t documents) const {
    constexpr std::uint64_t large = 10'000;
    return min_documents == 0 && tokenizer.rules.drops_noise && documents >= large ? 2 : min_documents;
  }
  /// Whether some words or documents are dropped only once all are read.
  bool has_filters() const { return distinct || min_documents > 1 || max_share < 1; }

  /// A stored file holds both the output of `write` and the sections.
  void write(Bytes& out) const;
  Sections sections() const;
  static TextSettings read(ByteReader& in, const Sections& sections);
};

constexpr std::string_view rules_section = "tokenizer-rules";
constexpr std::string_view learned_words_section = "learned-words";
constexpr std::string_view single_characters_section = "single-characters";
constexpr std::string_view distinct_section = "distinct";
constexpr std::string_view function_words_section = "function-words";
/// The names that `TextSettings::sections` can return.
inline constexpr std::array text_sections{rules_section, learned_words_section, single_characters_section,
                                          distinct_section, function_words_section};

/// `text_sections`, followed by the sections specific to one kind of file.
template <class... Names>
constexpr auto text_sections_and(Names... own) {
  return std::apply([&](auto... text) { return std::array{text..., own...}; }, text_sections);
}

/// Throws LaterVersion if the file was made with tokenizer rules that this build does not have.
void check_rules_known(const FramedReader& file);

/// The rules of tokenizing that a stored file has.
TokenizerRules rules_in(const Sections& sections);
/// Gives `settings` all that a stored file keeps in sections.
void apply_sections(const Sections& sections, TextSettings& settings);

}  // namespace adlda
