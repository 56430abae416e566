#pragma once

#include <optional>

#include "model/exchange/vw_rows.h"
#include "model/topic_model.h"
#include "options/table.h"

namespace adlda {

enum class Hashed { strings, all };
constexpr auto names_of(Hashed /*tag*/) { return std::array{"strings", "all"}; }

namespace vw {

using enum Use;
using opt::Maybe, opt::prior_range, opt::Text, opt::Whole;

// clang-format off
inline OptionGroup flags{"Flags"};
inline const Option<Whole> topics{flags, {"lda", common, "K", "the number of topics", {1, max_topics}}};
inline const Option<double> alpha{flags, {"lda_alpha", common, "A",
    "the prior of each topic in a document", prior_range}, 0.1};
inline const Option<double> rho{flags, {"lda_rho", common, "R",
    "the prior of each row in a topic", prior_range}, 0.1};
inline const Option<double> corpus_documents{flags, {"lda_D", common, "D",
    "the assumed number of documents", {0, 1e12, true}}, 10'000};
inline const Option<double> epsilon{flags, {"lda_epsilon", common, "E",
    "the change at which a document's fit stops", {0, 1}}, 0.001};
inline const Option<Whole> minibatch{flags, {"minibatch", common, "N",
    "the documents in each update", {1, 1e9}}, 1};
inline const Option<double> learning_rate{flags, {"learning_rate", common, "X",
    "-l: the factor on the step size", {0, 1e9}}, 0.5};
inline const Option<double> power_t{flags, {"power_t", common, "X", "the step size's decay", {0, 1}}, 0.5};
inline const Option<double> initial_t{flags, {"initial_t", common, "X",
    "the step size's offset", {0, 1e12}}, 0};
inline const Option<Whole> bits{flags, {"bit_precision", common, "B",
    "-b: hash into 2^B rows", {1, max_vw_bits}}, 18};
inline const Option<Whole> passes{flags, {"passes", common, "N",
    "the passes over the data", {1, max_sweeps}}, 1};
inline const Option<Hashed> hash{flags, {"hash", common, "",
    "whether names of digits are hashed too"}, Hashed::strings};
inline const Option<std::uint32_t> hash_seed{flags, {"hash_seed", common, "N",
    "the hash's seed", {0, UINT32_MAX}}, 0};
inline const Option<Text> data{flags, {"data", common, "FILE", "-d: the examples"}, "-"};
inline const Option<Text> predictions{flags, {"predictions", common, "FILE",
    "-p: the file for each document's gamma, in each pass"}};
inline const Option<Text> readable_model{flags, {"readable_model", common, "FILE",
    "the file for the model as text"}};
inline const Option<Text> invert_hash{flags, {"invert_hash", common, "FILE",
    "the same text, as in VW's LDA"}};
inline const Option<Maybe<Whole>> max_examples{flags, {"examples", common, "N",
    "read only the first N", {0, 1e18}}};
inline const Option<bool> save_per_pass{flags, {"save_per_pass", common, "",
    "also write the model of -f after each pass, as FILE.0, FILE.1, ..."}};
inline const Option<Text> final_regressor{flags, {"final_regressor", common, "FILE",
    "-f: the file for the model, in adlda's format"}};
inline const Option<Text> initial_regressor{flags, {"initial_regressor", common, "FILE",
    "-i: a model of -f, or a readable one"}};
inline const Option<bool> test_only{flags, {"testonly", common, "", "-t: predict, and learn nothing"}};
inline const Option<bool> quiet{flags, {"quiet", common, "", "print no summary"}};
// clang-format on

}  // namespace vw

struct VwFlags : Options {
  VwRows rows{};
  bool names_cache = false;

  std::optional<TopicModel> initial{};  // From -i.
  std::string kept{};                   // The flags that a model stores.
  std::optional<std::string> help{};    // If set, the program only prints this.
};

/// Also loads the model of -i, whose stored flags are the defaults for those that are not given.
VwFlags parse_vw_flags(const std::vector<std::string>& words, FileGuard& guard, Messages& messages);

}  // namespace adlda
