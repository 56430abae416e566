#include "compat/plda_flags.h"

#include "cli/help.h"
#include "cli/shared_options.h"

namespace adlda {
namespace {

/// The table of flags, with the values that only together give `PldaFlags`.
class PldaTable {
 public:
  Options options() {
    const auto truth = [](bool& target) {
      return [&target](const std::string& value) {
        const std::string word = ascii_lower(value);
        target = word == "true" || word == "1" || word == "yes" || word == "on";
        if (!target && word != "false" && word != "0" && word != "no" && word != "off")
          throw InputError(fmt::format("{} is not a truth value", excerpt(value)), "write true or false");
      };
    };
    // ompi-lda's come first, and PLDA's after them, so that a prefix means what it does to ompi-lda.
    return {
        number_option("num_topics", "K", "topics", flags.num_topics, {2, max_topics}),
        number_option("alpha", "A", "for each topic", flags.alpha, prior_range),
        number_option("beta", "B", "for each word", flags.beta, prior_range),
        text_option("training_data_file", "FILE", "`word count` pairs, one document a line",
                    flags.training_data_file),
        text_option("model_file", "FILE", "written by lda and mpi_lda, read by infer", flags.model_file),
        number_option("burn_in_iterations", "N", "first sweeps, left out of the mean", flags.burn_in,
                      {0, max_sweeps}),
        number_option("accumulating_iterations", "N", "ompi-lda: sweeps after the burn-in", accumulating,
                      sweeps_range),
        {"compute_loglikelihood", "BOOL", "ompi-lda: print the likelihood before each sweep",
         truth(flags.likelihood)},
        number_option("num_openmp_threads", "N", "threads for each process", flags.threads, {1, max_threads}),
        number_option("correction_period", "N", "has no effect, since counts are always exact",
                      correction_period_, sweeps_range),
        number_option("total_iterations", "N", "PLDA: all sweeps, burn-in included", total, sweeps_range),
        {"compute_likelihood", "BOOL", "PLDA: print the likelihood before each sweep",
         truth(flags.likelihood)},
        text_option("inference_data_file", "FILE", "for infer", flags.inference_data_file),
        text_option("inference_result_file", "FILE", "for infer", flags.inference_result_file),
        {"no-memory-check", "BOOL", "true starts even a run that seems not to fit",
         truth(flags.skips_memory_check)},
        number_option("seed", "N", "of all random choices; the old tools used the clock", flags.seed,
                      seed_range)};
  }
  static constexpr std::size_t num_ompi_flags = 10;

  PldaFlags flags;
  std::optional<std::uint64_t> accumulating;
  std::optional<std::uint64_t> total;

 private:
  std::optional<std::uint64_t> correction_period_;
};

const Option* find_plda_flag(const Options& options, std::string_view name) {
  if (const auto exact = std::ranges::find(options, name, &Option::name); exact != options.end())
    return &*exact;
  const auto begins = [&](const Option& option) { return option.name.starts_with(name); };
  const std::span ompi = std::span(options).first(PldaTable::num_ompi_flags);
  return std::ranges::count_if(ompi, begins) == 1 ? &*std::ranges::find_if(ompi, begins) : nullptr;
}

void read_plda_words(const std::vector<std::string>& words, PldaTable& table, Messages& messages) {
  const Options options = table.options();
  const bool for_plda = std::ranges::count(words, "--total_iterations") > 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::size_t equals = word.find('=');
    const Option* option = word.starts_with("--")
                               ? find_plda_flag(options, std::string_view(word).substr(2, equals - 2))
                               : nullptr;
    if (option != nullptr) {
      if (equals == std::string::npos && ++i == words.size())
        throw InputError(word + " has no value", "give it one");
      option->set(equals == std::string::npos ? words[i] : word.substr(equals + 1));
    } else if (for_plda) {
      messages.warn(fmt::format("{} is not known; it is ignored, as PLDA ignores it", excerpt(word)));
    } else if (!word.starts_with('-') && table.flags.training_data_file.empty()) {
      table.flags.training_data_file = word;
    } else {
      throw InputError(fmt::format("{} is not a flag, or is the start of several", excerpt(word)),
                       "--help lists them");
    }
  }
}

}  // namespace

PldaFlags parse_plda_flags(PldaProgram program, const std::vector<std::string>& words, Messages& messages) {
  PldaTable table;
  read_plda_words(words, table, messages);
  PldaFlags& flags = table.flags;
  const auto require = [](bool given, std::string_view flag) {
    if (!given) throw InputError(fmt::format("--{} is missing", flag), "--help lists the flags");
  };
  require(!flags.model_file.empty(), "model_file");
  if (program == PldaProgram::infer) {
    require(!flags.inference_data_file.empty(), "inference_data_file");
    require(!flags.inference_result_file.empty(), "inference_result_file");
  } else {
    require(flags.num_topics > 0, "num_topics");
    require(!flags.training_data_file.empty(), "training_data_file");
  }
  require(table.total || table.accumulating, "total_iterations or --accumulating_iterations");
  flags.is_ompi = table.accumulating.has_value();
  flags.iterations = table.total.value_or(flags.burn_in + table.accumulating.value_or(0));
  if (table.accumulating && flags.iterations != flags.burn_in + *table.accumulating) {
    throw InputError("--total_iterations is not the sum of the burn-in and the accumulating iterations",
                     "give only one of the two");
  }
  if (program != PldaProgram::mpi_lda && flags.iterations <= flags.burn_in) {
    throw InputError("--total_iterations must be above --burn_in_iterations",
                     "count the burn-in in the total");
  }
  return flags;
}

std::optional<std::string> plda_help(PldaProgram program, const std::vector<std::string>& words) {
  if (std::ranges::count(words, "--help") == 0) return std::nullopt;
  const std::string_view example =
      program == PldaProgram::infer
          ? "infer --model_file lda.model --inference_data_file new.txt --inference_result_file out.txt"
          : "lda --num_topics 100 --training_data_file posts.txt --model_file lda.model";
  return fmt::format(
      "adlda's stand-in for the programs of PLDA and ompi-lda.\n\n{}\nExample:\n  {} --burn_in_iterations "
      "100 --total_iterations 150\n",
      flag_table(PldaTable().options()), example);
}

std::string six_digits(double number) { return fmt::format("{:g}", number); }

}  // namespace adlda
