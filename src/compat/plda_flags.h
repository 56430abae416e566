#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/errors.h"
#include "options/table.h"

namespace adlda {

/// The exit status of PLDA and ompi-lda for bad flags.
constexpr int plda_failure = 255;

enum class PldaProgram { lda, mpi_lda, infer };

/// The spellings of a boolean that ompi-lda accepts, through Boost. Those at even positions are false.
enum class Truth {};
constexpr auto names_of(Truth /*tag*/) {
  return std::array{"false", "true", "0", "1", "no", "yes", "off", "on"};
}
constexpr bool is_true(Truth truth) { return static_cast<int>(truth) % 2 == 1; }

/// The flags of ompi-lda, and then those of PLDA, which names the same things differently.
namespace plda {

using enum Use;
using opt::Maybe, opt::prior_range, opt::Text, opt::Whole;

// clang-format off
inline OptionGroup flags{"Flags"};
inline const Option<Whole> num_topics{flags, {"num_topics", common, "K",
    "the number of topics", {2, max_topics}}};
inline const Option<double> alpha{flags, {"alpha", common, "A",
    "the prior of each topic in a document", prior_range}, 0.1};
inline const Option<double> beta{flags, {"beta", common, "B",
    "the prior of each word in a topic", prior_range}, 0.01};
inline const Option<Text> training_data_file{flags, {"training_data_file", common, "FILE",
    "`word count` pairs, a document on each line"}};
inline const Option<Text> model_file{flags, {"model_file", common, "FILE",
    "the model, which lda and mpi_lda write and infer reads"}};
inline const Option<Whole> burn_in{flags, {"burn_in_iterations", common, "N",
    "the first sweeps, which are left out of the mean", {0, max_sweeps}}, 0};
inline const Option<Maybe<Whole>> accumulating_iterations{flags, {"accumulating_iterations", common, "N",
    "ompi-lda: the sweeps after the burn-in", {1, max_sweeps}}};
inline const Option<Truth> compute_loglikelihood{flags, {"compute_loglikelihood", common, "",
    "ompi-lda: print the likelihood before each sweep"}};
inline const Option<Whole> threads{flags, {"num_openmp_threads", common, "N",
    "the threads of each process", {1, max_threads}}, 1};
inline const Option<Maybe<Whole>> correction_period{flags, {"correction_period", common, "N",
    "has no effect, since the counts are always exact", {1, max_sweeps}}};
inline const Option<Maybe<Whole>> total_iterations{flags, {"total_iterations", common, "N",
    "PLDA: all sweeps, the burn-in included", {1, max_sweeps}}};
inline const Option<Truth> compute_likelihood{flags, {"compute_likelihood", common, "",
    "PLDA: print the likelihood before each sweep"}};
inline const Option<Text> inference_data_file{flags, {"inference_data_file", common, "FILE",
    "for infer: the new documents"}};
inline const Option<Text> inference_result_file{flags, {"inference_result_file", common, "FILE",
    "for infer: the file for their topics"}};
inline const Option<Truth> no_memory_check{flags, {"no-memory-check", common, "",
    "start even if the run seems not to fit in memory"}};
inline const Option<Whole> seed{flags, {"seed", common, "N",
    "the seed of all random choices, for which the old tools used the clock", {0, 0x1p64}}, 1};
// clang-format on

}  // namespace plda

struct PldaFlags : Options {
  /// Whether the command line was written for ompi-lda rather than PLDA. Their output differs.
  bool is_ompi() const { return has(plda::accumulating_iterations); }
  bool prints_likelihood() const {
    return is_true((*this)[plda::compute_loglikelihood]) || is_true((*this)[plda::compute_likelihood]);
  }

  std::uint64_t iterations = 0;  // Burn-in included.
};

PldaFlags parse_plda_flags(PldaProgram program, const std::vector<std::string>& words, Messages& messages);

/// The help, if `words` ask for it.
std::optional<std::string> plda_help(PldaProgram program, const std::vector<std::string>& words);

/// Formats a number as PLDA and ompi-lda do.
std::string six_digits(double number);

}  // namespace adlda
