#include "python/request.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "python/tables.h"
#include "train/seeds.h"

namespace adlda {
namespace {

using Words = std::vector<std::string>;
using Kind = OptionSpec::Kind;

/// scikit-learn's name for an option, if it has one.
std::string argument_name(std::string_view id) {
  const std::map<std::string_view, std::string_view> renamed{
      {"topics", "n_components"},   {"sweeps", "max_iter"},       {"seed", "random_state"},
      {"alpha", "doc_topic_prior"}, {"beta", "topic_word_prior"}, {"minibatch", "batch_size"},
      {"kappa", "learning_decay"},  {"tau0", "learning_offset"},  {"eval-every", "evaluate_every"}};
  std::string name(renamed.contains(id) ? renamed.at(id) : id);
  std::ranges::replace(name, '-', '_');
  return name;
}

OptionGroups groups_of(const std::string& job) {
  const std::map<std::string, OptionGroups> own{
      {"LDA",
       {&opt::modelling, &opt::categorizing, &opt::sampling, &opt::tokenizing, &opt::filters, &opt::weights}},
      {"fit",
       {&opt::modelling, &opt::categorizing, &opt::sampling, &opt::tokenizing, &opt::filters, &opt::weights,
        &opt::labelling, &opt::updating, &opt::running}},
      {"label", {&opt::categorizing, &opt::labelling}},
      {"topics", {&opt::listing}},
      {"evaluate", {&opt::scoring}},
      {"typical", {&opt::listing_documents}},
      {"report", {&opt::times, &opt::periods, &opt::page}},
      {"trends", {&opt::times, &opt::periods, &opt::following}},
      {"recommend",
       {&opt::times, &opt::recommending, &opt::recommending_text, &opt::clicking, &opt::ranking}},
      {"index", {&opt::times, &opt::clicking, &opt::ranking}}};
  OptionGroups groups = own.contains(job) ? own.at(job) : OptionGroups();
  groups.push_back(&opt::reading);
  return groups;
}

void set_option(Request& request, const std::string& name, nb::handle value) {
  const std::vector<const OptionSpec*> options = options_in(request.groups);
  const auto found =
      std::ranges::find(options, name, [](const OptionSpec* option) { return argument_name(option->id); });
  if (found == options.end()) throw nb::type_error(("there is no option " + name).c_str());
  const OptionSpec& option = **found;
  if (option.kind == Kind::on_off) {
    if (cast_or_refuse<bool>(value, name, "True or False")) request.add(option, option.parse(""));
  } else if (option.kind == Kind::choice) {
    const bool is_switch = nb::isinstance<bool>(value) && option.choices[0] == "on";
    request.add(option, option.parse(is_switch ? option.choices[nb::cast<bool>(value) ? 0 : 1]
                                               : cast_or_refuse<std::string>(value, name, option.allowed())));
  } else if (option.value_name == "FILE") {  // A file's name need not be UTF-8.
    request.add(option, cast_or_refuse<std::filesystem::path>(value, name, "a path").string());
  } else if (option.kind == Kind::text) {
    if (const auto text = cast_or_refuse<std::string>(value, name, "a string"); !text.empty())
      request.add(option, text);
  } else {
    const auto real = cast_or_refuse<double>(value, name, option.allowed());
    option.check(real);
    request.add(option, option.kind == Kind::real
                            ? OptionValue(real)
                            : cast_or_refuse<std::uint64_t>(value, name, option.allowed()));
  }
}

void set_seeds(Request& request, nb::handle value) {
  const auto categories = cast_or_refuse<std::vector<std::pair<std::string, Words>>>(
      value, "seeds", "a path, or a dictionary of names and lists of words");
  std::vector<SeededCategory> seeds;
  seeds.reserve(categories.size());
  for (const auto& [name, words] : categories) seeds.push_back({name, words});
  request.training.seeds = seeds_of(seeds);
}

void set_words(Request& request, const std::string& name, nb::handle words) {
  (name == opt::stopwords.id ? request.stop_words : request.whole_words) =
      cast_or_refuse<Words>(words, name, "a path or a list of words");
}

/// Gives the option `name` a log from memory, in place of a file. Without `names`, its columns are numbered.
void set_pairs(Request& request, const std::string& name, const Words& names, bool has_fixed_names,
               std::vector<Words> rows) {
  set_option(request, name, nb::cast(name));
  TableHeader header{names, {name, 0}};
  header.has_fixed_names = has_fixed_names;
  if (names.empty() && !rows.empty()) header.number(rows[0].size());
  request.supplied_logs[name] = [header, shared = std::make_shared<const std::vector<Words>>(
                                             std::move(rows))] { return memory_table(header, shared); };
}

void supply(Request& request, const std::string& name, std::optional<Words> columns) {
  request.paths.push_back(name);
  SuppliedRecords& records = request.supplied[name] = {.open = {}, .is_table = true};
  if (!columns) return;
  for (std::string& word : *columns)
    std::ranges::replace(word, '\0', ' ');  // No text file could hold the word.
  records.columns = std::make_shared<Words>(std::move(*columns));
}

/// The name, default and description of each. The default is None where the library chooses.
auto parameters(const std::string& job) {
  std::vector<std::tuple<std::string, nb::object, std::string>> all;
  for (const OptionSpec* option : options_in(groups_of(job))) {
    nb::object fallback = option->kind == Kind::on_off ? nb::cast(false) : nb::none();
    std::string help(option->help);
    if (option->default_value) help += fmt::format(" (default {})", option->text_of(*option->default_value));
    if (option->default_value && option->kind == Kind::text)
      fallback = nb::cast(option->text_of(*option->default_value));
    all.emplace_back(argument_name(option->id), fallback,
                     fmt::format("{}\n    {}.", option->allowed(), help));
  }
  return all;
}

}  // namespace

nb::str to_message(std::string_view text) {
  const std::string spelt = spell_options(text, [](std::string_view id, std::string_view value) {
    return value.empty() ? fmt::format("`{}`", argument_name(id))
                         : fmt::format("{}=\"{}\"", argument_name(id), value);
  });
  return nb::str(nb::bytes(spelt.data(), spelt.size()).attr("decode")("utf-8", "replace"));
}

void define_request(nb::module_& module) {
  module.def("parameters", parameters);
  nb::enum_<LabelType>(module, "LabelType")
      .value("text", LabelType::text)
      .value("integer", LabelType::integer)
      .value("real", LabelType::real)
      .value("boolean", LabelType::boolean);
  nb::class_<Request>(module, "Request")
      .def("__init__",
           [](Request* self, const std::string& job) {
             new (self) Request{{}, groups_of(job)};
           })
      .def("set", set_option)
      .def("set_seeds", set_seeds)
      .def("set_labels",
           [](Request& self, Words cells, LabelType type) {
             self.labels = {std::move(cells), type};
           })
      .def("set_words", set_words)
      .def("set_pairs", set_pairs)
      .def("add_path", [](Request& self, const std::filesystem::path& path) { self.paths.push_back(path); })
      .def("supply", supply, nb::arg(), nb::arg().none())
      .def("set_trends",
           [](Request& self, const nb::bytes& stored) {
             self.earlier_trends.assign(stored.c_str(), stored.size());
           })
      .def("allow_repeated_text", [](Request& self) { self.training.may_repeat_text = true; })
      .def("set_users", [](Request& self, Words users) { self.recommending.users = std::move(users); })
      .def("allow_only", [](Request& self, Words ids) { self.recommending.allowed = std::move(ids); })
      .def("mark_numbered_queries", [](Request& self) { self.recommending.are_queries_numbered = true; })
      .def("mark_one_source", [](Request& self) { self.recommending.is_one_source = true; });
}

}  // namespace adlda
