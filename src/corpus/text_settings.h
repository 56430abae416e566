#pragma once

#include <optional>
#include <string>
#include <tuple>

#include "io/framed_file.h"
#include "text/tokenizer.h"

namespace adlda {

enum class Weighting { tf, binary, tfidf };
constexpr std::array<std::string_view, 3> names_of(Weighting /*tag*/) { return {"tf", "binary", "tfidf"}; }

/// How records become weighted words. Models and prepared corpora store it.
struct TextSettings {
  TokenizerSettings tokenizer;
  Weighting weighting = Weighting::tf;
  std::uint64_t min_documents = 1;
  double max_share = 1;
  bool distinct = false;  // Whether copies of a document count once.

  /// A file holds what `write` gives, and the sections.
  void write(Bytes& out) const;
  Sections sections() const;
  static TextSettings read(ByteReader& in, const Sections& sections);
};

constexpr std::string_view rules_section = "tokenizer-rules";
constexpr std::string_view learned_words_section = "learned-words";
constexpr std::string_view single_characters_section = "single-characters";
constexpr std::string_view distinct_section = "distinct";
/// Those of `TextSettings::sections`.
inline constexpr std::array text_sections{rules_section, learned_words_section, single_characters_section,
                                          distinct_section};

/// Those and a kind of file's own.
template <class... Names>
constexpr auto text_sections_and(Names... own) {
  return std::apply([&](auto... text) { return std::array{text..., own...}; }, text_sections);
}

/// The rules of tokenising that a stored file was made with. Throws LaterVersion if this build lacks them.
std::uint64_t checked_rules(const FramedReader& file);

enum class LearnWords { on, off };
constexpr std::array<std::string_view, 2> names_of(LearnWords /*tag*/) { return {"on", "off"}; }
enum class SingleCharacters { keep, drop };
constexpr std::array<std::string_view, 2> names_of(SingleCharacters /*tag*/) { return {"keep", "drop"}; }

/// What the user asked for. What is left out comes from a prepared corpus or a model, or is the default.
struct TextOptions {
  std::optional<TokenizerKind> tokenizer;
  std::vector<std::string> dictionary_files;
  std::vector<std::string> stop_words_files;
  std::string list_encoding = "UTF-8";
  std::optional<LearnWords> learn_words;
  std::optional<SingleCharacters> single_characters;
  bool keep_function_words = false;
  std::optional<Weighting> weighting;
  std::optional<std::uint64_t> min_documents;
  std::optional<double> max_share;
  bool distinct = false;

  // No flag sets these.
  std::vector<std::string> stop_words;   // Beside those of the files.
  std::vector<std::string> whole_words;  // To be kept whole, where the dictionary may grow.
  bool extends = false;                  // The inherited words and dictionary may grow, as in an update.
  std::optional<Sections> resumed;       // A checkpoint's, which hold what was learned and the rules.
};

/// Reads the files that `options` names, and adds them to `watch` if there is one. `inherited` is null where
/// nothing is.
TextSettings resolve_text_settings(const TextOptions& options, const TextSettings* inherited,
                                   Messages& messages, ListWatch* watch = nullptr);

}  // namespace adlda
