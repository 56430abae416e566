#pragma once

#include <optional>
#include <string>

#include "base/framed_file.h"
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

  /// A file holds what `write` gives, and the sections.
  void write(Bytes& out) const;
  Sections sections() const;
  static TextSettings read(ByteReader& in, const Sections& sections);
};

constexpr std::string_view rules_section = "tokenizer-rules";
/// Those of `TextSettings::sections`.
inline constexpr std::array text_sections{rules_section};

/// The rules of tokenising that a stored file was made with. Throws LaterVersion if this build lacks them.
std::uint64_t checked_rules(const FramedReader& file);

/// What the user asked for. What is left out comes from a prepared corpus or a model, or is the default.
struct TextOptions {
  std::optional<TokenizerKind> tokenizer;
  std::string dictionary_file;
  std::string stop_words_file;
  bool keep_function_words = false;
  std::optional<Weighting> weighting;
  std::optional<std::uint64_t> min_documents;
  std::optional<double> max_share;
  std::optional<std::uint64_t> rules;  // Those of a checkpoint; no flag sets them.
};

/// Reads the files that `options` names, as UTF-8: one list serves corpora in any encoding. `inherited` is
/// null where nothing is.
TextSettings resolve_text_settings(const TextOptions& options, const TextSettings* inherited);

}  // namespace adlda
