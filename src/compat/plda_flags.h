#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/errors.h"

namespace adlda {

/// The old tools' status for bad flags.
constexpr int plda_failure = 255;

enum class PldaProgram { lda, mpi_lda, infer };

/// The flags of PLDA and of ompi-lda, which name the same things differently.
struct PldaFlags {
  bool is_ompi = false;  // Which of the two the line was written for: their messages differ.
  std::size_t num_topics = 0;
  double alpha = 0.1;
  double beta = 0.01;
  std::uint64_t burn_in = 0;
  std::uint64_t iterations = 0;  // Burn-in included.
  bool likelihood = false;
  bool skips_memory_check = false;
  std::size_t threads = 1;
  std::uint64_t seed = 1;
  std::string training_data_file;
  std::string model_file;
  std::string inference_data_file;
  std::string inference_result_file;
};

PldaFlags parse_plda_flags(PldaProgram program, const std::vector<std::string>& words, Messages& messages);

/// The help, if `words` ask for it.
std::optional<std::string> plda_help(PldaProgram program, const std::vector<std::string>& words);

/// As the old tools write numbers.
std::string six_digits(double number);

}  // namespace adlda
