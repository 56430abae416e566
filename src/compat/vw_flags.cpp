#include "compat/vw_flags.h"

#include <fcntl.h>

#include "cli/help.h"
#include "io/file_guard.h"
#include "model/exchange/exchange.h"
#include "model/model_file.h"

namespace adlda {
namespace {

/// Flags that VW scripts often pass, and that affect neither VW's LDA nor this program.
const OptionGroup& ignored_flags() {
  static OptionGroup group{"Accepted"};
  static std::deque<Option<bool>> switches;
  static std::deque<Option<std::string>> with_values;
  if (!group.options.empty()) return group;
  for (const char* id : {"save_resume", "predict_only_model", "noconstant", "cache", "kill_cache",
                         "compressed", "holdout_off", "no_stdin"})
    switches.emplace_back(group, Declaration{id, Use::rare, "", "has no effect"});
  for (const char* id :
       {"cache_file", "progress", "math-mode", "random_seed", "example_queue_limit", "ring_size"})
    with_values.emplace_back(group, Declaration{id, Use::rare, "X", "has no effect"});
  return group;
}

/// Expands short flags to long ones, and refuses the flags of VW's other learners.
std::vector<std::string> long_flags(const std::vector<std::string>& words,
                                    const std::vector<const OptionSpec*>& options) {
  const std::map<char, std::string> names{
      {'l', "learning_rate"},   {'b', "bit_precision"},     {'d', "data"},     {'p', "predictions"},
      {'f', "final_regressor"}, {'i', "initial_regressor"}, {'t', "testonly"}, {'c', "cache"},
      {'k', "kill_cache"},      {'P', "progress"}};
  std::vector<std::string> spelt;
  for (const std::string& word : words) {
    const bool is_flag = word.size() > 1 && word[0] == '-' && !parse_number<double>(word);
    if (is_flag && names.contains(word[1])) {
      // Switches may run together, as in -ck, and a value may follow its letter, as in -b18.
      std::size_t at = 1;
      do {
        spelt.push_back("--" + names.at(word[at++]));
      } while (std::string_view("tck").find(word[at - 1]) != std::string_view::npos &&
               names.contains(word[at]));
      if (at < word.size()) spelt.push_back(word.substr(at));
      continue;
    }
    if (is_flag && std::ranges::count(options, word.substr(2, word.find('=') - 2), &OptionSpec::id) == 0) {
      throw InputError(
          fmt::format("{} is not a flag of VW's LDA, which is all that this program does", excerpt(word)),
          "leave it out, or use Vowpal Wabbit itself for its other learners");
    }
    spelt.push_back(word);
  }
  return spelt;
}

TopicModel load_initial(const std::string& path, FileGuard& guard) {
  if (!is_model_file(path)) {
    if (File(path, O_RDONLY).read_at(0, 64).find('\0') == std::string::npos)
      return import_vw(path, {}, guard);
    throw InputError(path + " is a binary model of Vowpal Wabbit, whose layout changes with its version",
                     "convert it with the real `vw -i FILE -d /dev/null --readable_model model.txt`, and "
                     "pass model.txt to -i");
  }
  TopicModel model = load_model(path, guard);
  if (has_vw_rows(model)) return model;
  throw InputError(path + " has words, not hashed rows",
                   "convert it with `adlda export --to vw`, and pass the result to -i");
}

/// The flags that a model stores.
constexpr std::array<const OptionSpec*, 6> kept_flags{&vw::alpha,     &vw::rho,           &vw::hash,
                                                      &vw::hash_seed, &vw::learning_rate, &vw::power_t};

void inherit_flags(const TopicModel& model, CommandLine& line) {
  const auto inherit = [&](const OptionSpec& option, const std::string& stored, bool may_differ) {
    if (!line.options.has(option)) line.add(option, stored);
    const std::string& given = line.typed.find(option.id)->second;
    if (may_differ || given == stored ||
        (parse_number<float>(given) && parse_number<float>(given) == parse_number<float>(stored)))
      return;
    throw InputError(fmt::format("{} is {} here and {} in the model of -i", option, given, stored),
                     "leave it out");
  };
  inherit(vw::topics, std::to_string(model.num_topics()), false);
  inherit(vw::bits, std::to_string(std::countr_zero(model.lexicon.size())), false);
  for (const OptionSpec* option : kept_flags) {
    if (const auto stored = foreign_option(model.foreign_options, option->id))
      inherit(*option, *stored, option != &vw::alpha && !option->id.starts_with("hash"));
  }
  if (!line.options.has(vw::alpha)) line.options.set(vw::alpha, model.priors.alpha[0]);
  if (!line.options.has(vw::rho)) line.options.set(vw::rho, model.priors.beta);
}

}  // namespace

VwFlags parse_vw_flags(const std::vector<std::string>& words, FileGuard& guard, Messages& messages) {
  VwFlags flags;
  const OptionGroups groups{&vw::flags, &ignored_flags()};
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) {
    flags.help = fmt::format(
        "adlda's stand-in for Vowpal Wabbit's LDA.\n{}\nExample:\n  vw --lda 100 --lda_D 1000000 "
        "--minibatch 256 -d posts.vw "
        "-p mixes.txt --readable_model topics.txt\n",
        flag_table(groups));
    return flags;
  }
  if (std::ranges::count(words, "--version") > 0) {
    flags.help = fmt::format("adlda {}, standing in for Vowpal Wabbit's LDA\n", build_name());
    return flags;
  }
  CommandLine line = parse_command_line(long_flags(words, options_in(groups)), groups, Repeats::if_equal);
  for (const std::string& operand : line.operands) {
    if (line.options.has(vw::data))
      throw InputError(excerpt(operand) + " is one data file too many", "give one");
    line.add(vw::data, operand);
  }
  if (line.options.has(vw::initial_regressor))
    inherit_flags(flags.initial.emplace(load_initial(line.options[vw::initial_regressor], guard)), line);
  static_cast<Options&>(flags) = line.options;
  flags.rows = {
      .bits = flags[vw::bits], .hash_all = flags[vw::hash] == Hashed::all, .seed = flags[vw::hash_seed]};
  if (flags[vw::predictions] == "stdout") flags.set(vw::predictions, "/dev/stdout");
  if (flags.has(vw::predictions)) AtomicFile::reserve(flags[vw::predictions], guard);
  guard.release(flags[vw::initial_regressor]);  // VW's scripts update a model in place.
  for (const char* id : {"save_resume", "predict_only_model", "noconstant"}) {
    if (line.typed.contains(id) && !flags[vw::quiet]) messages.note(as_flag(id) + " changes nothing in LDA");
  }
  flags.names_cache = line.typed.contains("cache_file");
  if (!flags.has(vw::topics))
    throw InputError("--lda is missing, and LDA is all that this program does",
                     "give the number of topics, or a model with -i");
  if (flags[vw::learning_rate] > 1) messages.warn("the learning rate is cut to 1");
  flags.set(vw::learning_rate, std::min(flags[vw::learning_rate], 1.0));

  flags.kept = fmt::format("--lda {}", flags[vw::topics]);
  for (const OptionSpec* option : kept_flags) {
    if (const auto given = line.typed.find(option->id); given != line.typed.end())
      flags.kept += ' ' + as_flag(option->id, given->second);
  }
  return flags;
}

}  // namespace adlda
