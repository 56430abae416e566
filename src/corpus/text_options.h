#pragma once

#include <optional>

#include "corpus/text_settings.h"
#include "records/input.h"

// How options, stored settings and the text itself decide the TextSettings of a job.
namespace adlda {

/// Stored settings that apply wherever the options give no value.
struct Inheritance {
  const TextSettings* settings = nullptr;  // Those of a model or a prepared corpus.
  bool may_grow = false;              // Whether their learned words and dictionary may grow, as in an update.
  std::optional<Sections> resumed{};  // A checkpoint's sections, which hold its rules and learned words.
};

/// What a corpus's own text has shown, for settings that are made anew.
struct TextFindings {
  TokenizerKind kind;
  bool has_non_words = false;  // Among its tokens.
  Vocabulary function_words{};
};

/// The rules that a job's records are read by.
TokenizerRules rules_in_force(const Inheritance& inherited);

/// The tokenizer that the options or stored settings call for. None if it is to follow from the text.
std::optional<TokenizerKind> fixed_tokenizer(const Options& options, const Inheritance& inherited);

/// Reads the word lists that `input` names, and adds them to `watch` if there is one.
TextSettings resolve_text_settings(const Input& input, const Inheritance& inherited, Messages& messages,
                                   ListWatch* watch = nullptr,
                                   const std::optional<TextFindings>& findings = {});

}  // namespace adlda
