#include "python/arguments.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "api/named_value.h"
#include "python/packing.h"

namespace adlda {
namespace {

using Words = std::vector<std::string>;

template <class T>
struct Plain : std::type_identity<T> {};
template <class T>
struct Plain<std::optional<T>> : std::type_identity<T> {};

class Arguments {
 public:
  explicit Arguments(nb::dict given) : given_(std::move(given)) {}

  /// `kind` says what it must be. Returns whether it was given.
  template <class T>
  bool take(const char* name, T& target, std::string_view kind) const {
    const nb::object value = of(name);
    if (value.is_none()) return false;
    if (nb::try_cast(value, target)) return true;
    throw nb::type_error(fmt::format("{} must be {}, not {}", name, kind, shown(value)).c_str());
  }

  bool text(const char* name, std::string& target) const { return take(name, target, "a string"); }
  /// A file's name need not be UTF-8.
  void path(const char* name, std::string& target) const {
    if (std::filesystem::path given; take(name, given, "a path")) target = given;
  }
  void paths(const char* name, Words& target) const {
    if (std::vector<std::filesystem::path> given; take(name, given, "paths"))
      target.assign(given.begin(), given.end());
  }
  bool flag(const char* name, bool& target) const { return take(name, target, "True or False"); }

  template <class T>
  void choice(const char* name, T& target) const {
    if (std::string spelt; text(name, spelt)) target = named_value<typename Plain<T>::type>(name, spelt);
  }

  /// A flag that is on or off on the command line.
  template <class Enum>
  void toggle(const char* name, std::optional<Enum>& target) const {
    if (!nb::isinstance<bool>(of(name))) return choice(name, target);
    target = nb::cast<bool>(of(name)) ? Enum::on : Enum::off;
  }

  enum class Least { allowed, excluded };
  template <class T>
  void number(const char* name, T& target, double least, double most, Least bound = Least::allowed) const {
    using Number = typename Plain<T>::type;
    const std::string kind =
        fmt::format("a {}number {} {} {} {:.0f}", std::is_integral_v<Number> ? "whole " : "",
                    bound == Least::allowed ? "from" : "above", least,
                    bound == Least::allowed ? "to" : "and at most", most);
    double real = 0;
    if (!take(name, real, kind)) return;
    if (!(real <= most && (bound == Least::allowed ? real >= least : real > least)))
      throw InputError(fmt::format("{} must be {}, not {}", name, kind, shown(of(name))));
    Number exact{};
    take(name, exact, kind);
    target = exact;
  }

 private:
  nb::object of(const char* name) const { return given_.get(name, nb::none()); }
  static std::string shown(nb::handle value) { return shortened(nb::repr(value).c_str(), 60); }

  nb::dict given_;
};

constexpr auto above = Arguments::Least::excluded;

void take_seeds(const Arguments& arguments, TrainOptions& train) {
  arguments.path("seeds_file", train.seeds_file);
  std::vector<std::pair<std::string, Words>> categories;
  if (!arguments.take("seeds", categories, "a path, or a dictionary of names and lists of words")) return;
  if (categories.empty() || categories.size() > max_topics)
    throw InputError(fmt::format("seeds must have 1 to {} categories", max_topics));
  Curation& seeds = train.model.seeds.emplace();
  for (auto& [name, words] : categories) {
    if (name.empty() || words.empty()) throw InputError("each category of seeds must have a name and a word");
    CuratedTopic& category = seeds.topics[seeds.topics.size()];
    category.name = std::move(name);
    category.seeds = std::move(words);
  }
}

/// `name` is a file's, or stands for the pairs themselves.
void take_pairs(const Arguments& arguments, const char* name, std::string& file,
                TextRecommendOptions& options) {
  arguments.path(fmt::format("{}_file", name).c_str(), file);
  std::vector<Words> rows;
  if (!arguments.take(name, rows, "pairs of ids")) return;
  PairLog& log = options.supplied_pairs[file = name] = PairLog(name);
  log.add_header(rows.at(0));
  for (const Words& row : std::span(rows).subspan(1)) log.add_row(row);
}

}  // namespace

ReadOptions read_arguments(const nb::dict& given, Call& call) {
  const Arguments arguments(given);
  ReadOptions read;
  Words supplied;
  arguments.paths("paths", read.paths);
  arguments.take("supplied", supplied, "names");
  for (const std::string& name : supplied) read.supplied[name] = batches_of(call, name);
  arguments.choice("format", read.format);
  arguments.text("encoding", read.encoding);
  arguments.path("vocabulary_file", read.vocabulary_file);
  arguments.text("text_column", read.text_column);
  arguments.text("id_column", read.id_column);
  arguments.text("group_by", read.group_column);
  arguments.text("time_column", read.time_column);
  arguments.text("time_zone", read.times.zone);
  arguments.text("time_format", read.times.format);
  arguments.number("year", read.times.year, 1000, 9999);
  return read;
}

TextOptions text_arguments(const nb::dict& given) {
  const Arguments arguments(given);
  TextOptions text;
  arguments.choice("tokenizer", text.tokenizer);
  arguments.paths("dictionary_files", text.dictionary_files);
  arguments.take("dictionary", text.whole_words, "a path or a list of words");
  arguments.paths("stopwords_files", text.stop_words_files);
  arguments.take("stopwords", text.stop_words, "a path or a list of words");
  arguments.text("list_encoding", text.list_encoding);
  arguments.toggle("learn_words", text.learn_words);
  arguments.choice("single_characters", text.single_characters);
  arguments.flag("keep_function_words", text.keep_function_words);
  arguments.choice("weighting", text.weighting);
  arguments.number("min_docs", text.min_documents, 0, 1e15);
  arguments.number("max_share", text.max_share, 0, 1, above);
  arguments.flag("distinct", text.distinct);
  return text;
}

TrainOptions train_arguments(const nb::dict& given, Call& call) {
  const Arguments arguments(given);
  TrainOptions train;
  train.read = read_arguments(given, call);
  train.text = text_arguments(given);
  ModelOptions& model = train.model;
  arguments.choice("algorithm", model.algorithm);
  arguments.number("n_components", model.topics, 1, max_topics);
  arguments.number("max_iter", model.sweeps, 1, max_sweeps);
  arguments.number("doc_topic_prior", model.alpha, 0, max_prior, above);
  arguments.number("topic_word_prior", model.beta, 0, max_prior, above);
  arguments.number("random_state", model.seed, 0, 0x1p64);
  arguments.number("shards", model.shards, 1, max_shards);
  arguments.choice("simd", model.simd);
  arguments.number("keep", model.keep, 0, 1);
  arguments.flag("is_epoch", model.may_repeat_text);
  arguments.number("new_topics", model.new_topics, 0, max_topics);
  arguments.number("batch_size", model.minibatch, 1, 1e12);
  arguments.number("learning_decay", model.kappa, 0, 1);
  arguments.number("learning_offset", model.tau0, 0, 1e12);
  std::int64_t evaluate_every = 0;
  arguments.number("evaluate_every", evaluate_every, -1, max_sweeps);
  train.eval_every = evaluate_every > 0 ? static_cast<std::uint64_t>(evaluate_every) : max_sweeps;
  take_seeds(arguments, train);
  return train;
}

ReportOptions report_arguments(const nb::dict& given, Call& call) {
  const Arguments arguments(given);
  ReportOptions report;
  report.read = read_arguments(given, call);
  arguments.choice("period", report.period);
  report.read.times.keeps_own_clock = report.period != Period::hour;
  arguments.text("title", report.title);
  arguments.choice("language", report.language);
  std::optional<std::size_t> top;
  arguments.number("top", top, 1, 1000);
  if (top) report.typical = TypicalDocuments(*top);
  return report;
}

TextRecommendOptions recommend_arguments(const nb::dict& given, Call& call) {
  const Arguments arguments(given);
  TextRecommendOptions options;
  options.read = read_arguments(given, call);
  options.sides.queries_file = options.read.paths.at(0);
  options.sides.candidates_file = options.read.paths.at(1);
  arguments.flag("is_one_source", options.is_one_source);
  arguments.number("top", options.sides.top, 1, 1e9);
  arguments.text("group_for_by", options.query_group);
  arguments.text("group_from_by", options.candidate_group);
  arguments.number("topic_weight", options.topic_weight, 0, 1);
  arguments.choice("repeats", options.repeats);
  arguments.number("half_life", options.half_life, 0, 1e9, above);
  take_pairs(arguments, "exclude", options.sides.exclusions_file, options);
  take_pairs(arguments, "truth", options.truth_file, options);
  return options;
}

Edits edit_arguments(const nb::dict& given) {
  const Arguments arguments(given);
  Edits edits;
  arguments.take("name", edits.names, "a dictionary of topics' numbers and names");
  arguments.take("merge", edits.merges, "a list of groups of topics' numbers, such as [(3, 9)]");
  arguments.take("hide", edits.hidden, "a list of topics' numbers");
  arguments.take("show", edits.shown, "a list of topics' numbers");
  return edits;
}

std::size_t words_argument(const nb::dict& given, double least, double most) {
  std::size_t words = default_scored_words;
  Arguments(given).number("words", words, least, most);
  return words;
}

}  // namespace adlda
