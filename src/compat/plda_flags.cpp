#include "compat/plda_flags.h"

#include "cli/help.h"

namespace adlda {
namespace {

/// ompi-lda also accepts an unambiguous prefix of one of its own flags.
const OptionSpec* find_plda_flag(std::string_view name) {
  const std::vector<const OptionSpec*>& all = plda::flags.options;
  if (const auto exact = std::ranges::find(all, name, &OptionSpec::id); exact != all.end()) return *exact;
  const auto begins = [&](const OptionSpec* option) { return option->id.starts_with(name); };
  const std::span ompi(all.begin(), std::ranges::find(all, &plda::total_iterations));
  return std::ranges::count_if(ompi, begins) == 1 ? *std::ranges::find_if(ompi, begins) : nullptr;
}

void read_plda_words(const std::vector<std::string>& words, Options& flags, Messages& messages) {
  const bool for_plda = std::ranges::count(words, "--total_iterations") > 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const std::size_t equals = word.find('=');
    const OptionSpec* option =
        word.starts_with("--") ? find_plda_flag(std::string_view(word).substr(2, equals - 2)) : nullptr;
    if (option != nullptr) {
      if (equals == std::string::npos && ++i == words.size())
        throw InputError(word + " has no value", "give it one");
      flags.add(*option, option->parse(equals == std::string::npos ? words[i] : word.substr(equals + 1)));
    } else if (for_plda) {
      messages.warn(fmt::format("{} is not known; it is ignored, as PLDA ignores it", excerpt(word)));
    } else if (!word.starts_with('-') && !flags.has(plda::training_data_file)) {
      flags.set(plda::training_data_file, word);
    } else {
      throw InputError(fmt::format("{} is not a flag, or is the start of several", excerpt(word)),
                       "--help lists them");
    }
  }
}

}  // namespace

PldaFlags parse_plda_flags(PldaProgram program, const std::vector<std::string>& words, Messages& messages) {
  PldaFlags flags;
  read_plda_words(words, flags, messages);
  const auto require = [&](const OptionSpec& option) {
    if (!flags.has(option)) throw InputError(fmt::format("{} is missing", option), "--help lists the flags");
  };
  require(plda::model_file);
  require(program == PldaProgram::infer ? plda::inference_data_file : plda::training_data_file);
  program == PldaProgram::infer ? require(plda::inference_result_file) : require(plda::num_topics);
  if (!flags.is_ompi() && !flags.has(plda::total_iterations))
    throw InputError("--total_iterations or --accumulating_iterations is missing", "--help lists the flags");

  const std::uint64_t sum = flags[plda::burn_in] + flags[plda::accumulating_iterations].value_or(0);
  flags.iterations = flags[plda::total_iterations].value_or(sum);
  if (flags.is_ompi() && flags.iterations != sum) {
    throw InputError("--total_iterations is not the sum of the burn-in and the accumulating iterations",
                     "give only one of the two");
  }
  if (program != PldaProgram::mpi_lda && flags.iterations <= flags[plda::burn_in]) {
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
      "adlda's stand-in for the programs of PLDA and ompi-lda.\n{}\nExample:\n  {} --burn_in_iterations "
      "100 --total_iterations 150\n",
      flag_table({&plda::flags}), example);
}

std::string six_digits(double number) { return fmt::format("{:g}", number); }

}  // namespace adlda
