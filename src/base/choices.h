#pragma once

#include <array>
#include <string_view>

#include "base/names.h"

namespace adlda {

// The values that options choose among. Stored files hold their numbers, so a new value goes last.

enum class Format {
  tokens,
  plda,
  vw,
  ldac,
  uci,
  mm,
  mallet,
  csv,
  tsv,
  jsonl,
  json,
  files,
  parquet,
  fasttext
};
constexpr auto names_of(Format /*tag*/) {
  return std::array{"tokens", "plda", "vw",    "ldac", "uci",   "mm",      "mallet",
                    "csv",    "tsv",  "jsonl", "json", "files", "parquet", "fasttext"};
}

enum class Separator { comma, semicolon, tab, bar, hive };
constexpr auto names_of(Separator /*tag*/) { return std::array{"comma", "semicolon", "tab", "bar", "hive"}; }

enum class Quoting { standard, backslash, none };
constexpr auto names_of(Quoting /*tag*/) { return std::array{"standard", "backslash", "none"}; }

enum class BadRecords { stop, empty };
constexpr auto names_of(BadRecords /*tag*/) { return std::array{"stop", "empty"}; }

enum class TokenizerKind { spaces, words, weibo };
constexpr auto names_of(TokenizerKind /*tag*/) { return std::array{"spaces", "words", "weibo"}; }
/// The same, or a choice by the text.
enum class TokenizerChoice { spaces, words, weibo, automatic };
constexpr auto names_of(TokenizerChoice /*tag*/) { return std::array{"spaces", "words", "weibo", "auto"}; }

enum class LearnWords { on, off };
constexpr auto names_of(LearnWords /*tag*/) { return std::array{"on", "off"}; }

enum class SingleCharacters { keep, drop };
constexpr auto names_of(SingleCharacters /*tag*/) { return std::array{"keep", "drop"}; }

enum class Weighting { tf, binary, tfidf };
constexpr auto names_of(Weighting /*tag*/) { return std::array{"tf", "binary", "tfidf"}; }

enum class Algorithm { gibbs, batch_vb, online_vb, mixture };
constexpr auto names_of(Algorithm /*tag*/) { return std::array{"gibbs", "batch-vb", "online-vb", "mixture"}; }

enum class MergeMethod { automatic, dense, sparse };
constexpr auto names_of(MergeMethod /*tag*/) { return std::array{"auto", "dense", "sparse"}; }

enum class InferenceMethod { cvb0, gibbs, variational, mixture };
constexpr auto names_of(InferenceMethod /*tag*/) {
  return std::array{"cvb0", "gibbs", "variational", "mixture"};
}

enum class RepeatedMatches { drop, keep };
constexpr auto names_of(RepeatedMatches /*tag*/) { return std::array{"drop", "keep"}; }

enum class Period { hour, day, week, month, year };
constexpr auto names_of(Period /*tag*/) { return std::array{"hour", "day", "week", "month", "year"}; }

enum class Language { en, zh };
constexpr auto names_of(Language /*tag*/) { return std::array{"en", "zh"}; }

enum class ProgressStyle { automatic, live, lines, none };
constexpr auto names_of(ProgressStyle /*tag*/) { return std::array{"auto", "live", "lines", "none"}; }

enum class ExportFormat { counts, plda, vw, npy, pyldavis };
constexpr auto names_of(ExportFormat /*tag*/) {
  return std::array{"counts", "plda", "vw", "npy", "pyldavis"};
}

enum class ImportFormat { counts, plda, vw };
constexpr auto names_of(ImportFormat /*tag*/) { return std::array{"counts", "plda", "vw"}; }

}  // namespace adlda
