#include "compat/vw_flags.h"

#include <fcntl.h>

#include "cli/help.h"
#include "cli/shared_options.h"
#include "io/file_guard.h"
#include "model/exchange/vw_model.h"
#include "model/model_file.h"

namespace adlda {
namespace {

Options vw_options(VwFlags& flags, std::string& initial) {
  const auto unused = [](std::string name, std::string value_name) {
    return Option{std::move(name), std::move(value_name), "accepted; it has no effect",
                  [](const std::string&) {}};
  };
  return {
      number_option("lda", "K", "topics", flags.topics, topics_range),
      number_option("lda_alpha", "A", "the prior for each topic", flags.alpha, prior_range),
      number_option("lda_rho", "R", "the prior for each row", flags.rho, prior_range),
      number_option("lda_D", "D", "the assumed number of documents", flags.corpus_documents, {0, 1e12, true}),
      number_option("lda_epsilon", "E", "a document's stop threshold", flags.epsilon, {0, 1}),
      number_option("minibatch", "N", "documents for each update", flags.minibatch, {1, 1e9}),
      number_option("learning_rate", "X", "-l: the factor on the step", flags.learning_rate, {0, 1e9}),
      number_option("power_t", "X", "the step's decay", flags.power_t, {0, 1}),
      number_option("initial_t", "X", "the step's offset", flags.initial_t, {0, 1e12}),
      number_option("bit_precision", "B", "-b: 2^B rows", flags.rows.bits, {1, max_vw_bits}),
      number_option("passes", "N", "over the data", flags.passes, sweeps_range),
      {"hash", "strings|all", "whether names of digits are hashed too (default strings)",
       [&flags](const std::string& value) {
         if (value != "all" && value != "strings")
           throw InputError("--hash " + excerpt(value) + " is not known", "use strings or all");
         flags.rows.hash_all = value == "all";
       }},
      number_option("hash_seed", "N", "of the hash", flags.rows.seed, {0, UINT32_MAX}),
      text_option("data", "FILE", "-d: the examples", flags.data),
      text_option("predictions", "FILE", "-p: each document's gamma, for each pass", flags.predictions),
      text_option("readable_model", "FILE", "the model as text", flags.readable_model),
      text_option("invert_hash", "FILE", "the same text, as in VW's LDA", flags.invert_hash),
      number_option("examples", "N", "read only the first N", flags.max_examples, {0, 1e18}),
      switch_option("save_per_pass", "also write the model of -f after each pass, as FILE.0, FILE.1, ...",
                    flags.save_per_pass),
      text_option("final_regressor", "FILE", "-f: the model, in adlda's format", flags.final_regressor),
      text_option("initial_regressor", "FILE", "-i: a model of -f, or a readable one", initial),
      switch_option("testonly", "-t: predict, and learn nothing", flags.test_only),
      switch_option("quiet", "no summary", flags.quiet),
      unused("save_resume", ""),
      unused("predict_only_model", ""),
      unused("noconstant", ""),
      unused("cache", ""),
      unused("kill_cache", ""),
      unused("cache_file", "FILE"),
      unused("compressed", ""),
      unused("holdout_off", ""),
      unused("no_stdin", ""),
      unused("progress", "N"),
      unused("math-mode", "N"),
      unused("random_seed", "N"),
      unused("example_queue_limit", "N"),
      unused("ring_size", "N")};
}

/// Spells short flags out, and refuses those of other learners.
std::vector<std::string> long_flags(const std::vector<std::string>& words, const Options& options) {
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
    if (is_flag && std::ranges::count(options, word.substr(2, word.find('=') - 2), &Option::name) == 0) {
      throw InputError(
          fmt::format("{} is not a flag of VW's LDA, which is all that this program does", excerpt(word)),
          "leave it out, or use Vowpal Wabbit itself for its other learners");
    }
    spelt.push_back(word);
  }
  return spelt;
}

TopicModel load_initial(const std::string& path) {
  if (!is_model_file(path)) {
    if (File(path, O_RDONLY).read_at(0, 64).find('\0') == std::string::npos) return import_vw(path, {});
    throw InputError(path + " is a binary model of Vowpal Wabbit, whose layout changes with its version",
                     "convert it with the real `vw -i FILE -d /dev/null --readable_model model.txt`, and "
                     "pass model.txt to -i");
  }
  TopicModel model = load_model(path);
  if (has_vw_rows(model)) return model;
  throw InputError(path + " has words, not hashed rows",
                   "convert it with `adlda export --to vw`, and pass the result to -i");
}

constexpr std::array<std::string_view, 6> kept_flags{"lda_alpha", "lda_rho",       "hash",
                                                     "hash_seed", "learning_rate", "power_t"};

void inherit_flags(const TopicModel& model, Arguments& arguments) {
  const auto fix = [&](const std::string& name, const std::string& stored) {
    const std::string& given = arguments.flags.emplace(name, stored).first->second;
    if (given == stored ||
        (parse_number<float>(given) && parse_number<float>(given) == parse_number<float>(stored)))
      return;
    throw InputError(fmt::format("--{} is {} here and {} in the model of -i", name, given, stored),
                     "leave it out");
  };
  fix("lda", std::to_string(model.num_topics()));
  fix("bit_precision", std::to_string(std::countr_zero(model.lexicon.size())));
  for (const std::string_view name : kept_flags) {
    const auto stored = foreign_option(model.foreign_options, "--" + std::string(name));
    if (stored && (name == "lda_alpha" || name.starts_with("hash"))) fix(std::string(name), *stored);
    if (stored) arguments.flags.emplace(name, *stored);
  }
}

}  // namespace

VwFlags parse_vw_flags(const std::vector<std::string>& words, Messages& messages) {
  VwFlags flags;
  std::string initial;
  const Options options = vw_options(flags, initial);
  if (std::ranges::count(words, "--help") + std::ranges::count(words, "-h") > 0) {
    flags.help = fmt::format(
        "adlda's stand-in for Vowpal Wabbit's LDA.\n\n{}\nExample:\n  vw --lda 100 --lda_D 1000000 "
        "--minibatch 256 -d posts.vw "
        "-p mixes.txt --readable_model topics.txt\n",
        flag_table(options));
    return flags;
  }
  if (std::ranges::count(words, "--version") > 0) {
    flags.help = fmt::format("adlda {}, standing in for Vowpal Wabbit's LDA\n", build_name());
    return flags;
  }
  Arguments arguments = split_arguments(long_flags(words, options), options, Repeats::if_equal);
  for (const std::string& operand : arguments.operands) {
    if (!arguments.flags.emplace("data", operand).second)
      throw InputError(excerpt(operand) + " is one data file too many", "give one");
  }
  if (arguments.flags.contains("initial_regressor")) {
    flags.initial = load_initial(arguments.flags["initial_regressor"]);
    flags.alpha = flags.initial->priors.alpha[0];
    flags.rho = flags.initial->priors.beta;
    inherit_flags(*flags.initial, arguments);
  }
  apply_flags(arguments, options);
  if (flags.predictions == "stdout") flags.predictions = "/dev/stdout";
  if (!flags.predictions.empty()) AtomicFile::reserve(flags.predictions);
  FileGuard::release(initial);  // VW's scripts update a model in place.
  for (const char* name : {"save_resume", "predict_only_model", "noconstant"}) {
    if (arguments.flags.contains(name) && !flags.quiet)
      messages.note(fmt::format("--{} changes nothing in LDA", name));
  }
  flags.names_cache = arguments.flags.contains("cache_file");
  if (flags.topics == 0)
    throw InputError("--lda is missing, and LDA is all that this program does",
                     "give the number of topics, or a model with -i");
  if (flags.learning_rate > 1) messages.warn("the learning rate is cut to 1");
  flags.learning_rate = std::min(flags.learning_rate, 1.0);

  flags.kept = fmt::format("--lda {}", flags.topics);
  for (const std::string_view name : kept_flags) {
    if (const auto given = arguments.flags.find(std::string(name)); given != arguments.flags.end())
      flags.kept += fmt::format(" --{} {}", name, given->second);
  }
  return flags;
}

}  // namespace adlda
