#pragma once

#include <optional>
#include <string>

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

  void write(Bytes& out) const;
  static TextSettings read(ByteReader& in);
};

/// What the user asked for. What is left out comes from a prepared corpus or a model, or is the default.
struct TextOptions {
  std::optional<TokenizerKind> tokenizer;
  std::string dictionary_file;
  std::string stop_words_file;
  bool keep_function_words = false;
  std::optional<Weighting> weighting;
  std::optional<std::uint64_t> min_documents;
  std::optional<double> max_share;
};

/// Reads the files that `options` names, as UTF-8: one list serves corpora in any encoding. `inherited` is
/// null where nothing is.
TextSettings resolve_text_settings(const TextOptions& options, const TextSettings* inherited);

}  // namespace adlda
