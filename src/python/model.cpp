#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <sstream>

#include "python/jobs.h"
#include "python/matrix.h"
#include "trends/change.h"

namespace adlda {
namespace {

Model load(nb::handle host, const std::filesystem::path& path) {
  return run_task(host, [=] { return Internals::load(path); });
}

void save(nb::handle host, const Model& model, const std::filesystem::path& path) {
  run_task(host, [=] {
    model.save(path);
    return true;
  });
}

nb::bytes to_bytes(nb::handle host, const Model& model) {
  const std::string stored = run_task(host, [=] {
    std::ostringstream stream;
    model.save(stream);
    return std::move(stream).str();
  });
  return nb::bytes(stored.data(), stored.size());
}

Model from_bytes(nb::handle host, const nb::bytes& stored) {
  const auto stream = std::make_shared<std::istringstream>(std::string(stored.c_str(), stored.size()));
  return run_task(host, [=] {
    Model model = Model::load(*stream);
    if (stream->peek() != EOF) throw DamagedFile("the stream is damaged: bytes follow its end");
    return model;
  });
}

Model edit(nb::handle host, const Model& model, nb::handle names, nb::handle merges, nb::handle hidden,
           nb::handle shown, nb::handle hidden_categories, nb::handle shown_categories,
           const std::optional<Model>& like) {
  const Edits edits{
      cast_or_refuse<decltype(Edits::names)>(names, "name", "a dictionary of topics' numbers and names"),
      cast_or_refuse<decltype(Edits::merges)>(merges, "merge",
                                              "a list of groups of topics' numbers, such as [(3, 9)]"),
      cast_or_refuse<decltype(Edits::hidden)>(hidden, "hide", "a list of topics' numbers"),
      cast_or_refuse<decltype(Edits::shown)>(shown, "show", "a list of topics' numbers"),
      cast_or_refuse<decltype(Edits::hidden_categories)>(hidden_categories, "hide_category",
                                                         "a list of names"),
      cast_or_refuse<decltype(Edits::shown_categories)>(shown_categories, "show_category",
                                                        "a list of names")};
  return run_job(host, {}, [=](const Request&, Workers, Call& call) {
    return Internals::edit(model, edits, like ? &*like : nullptr, call);
  });
}

/// The number, name, share and words of each topic that is shown.
auto shown_topics(nb::handle host, const Request& request, const Model& model) {
  return run_task(host, [model, num_words = request[opt::listed_words]] {
    std::vector<std::tuple<std::size_t, std::string, double, std::vector<std::string>>> rows;
    const std::vector<Topic> topics = model.topics(num_words);
    const std::vector<std::string> names = model.topic_names();
    for (std::size_t topic = 0; topic < topics.size(); ++topic) {
      if (!model.is_shown(topic)) continue;
      std::vector<std::string> words;
      for (const WordProbability& each : topics[topic].words) words.push_back(each.word);
      rows.emplace_back(topic, names[topic], topics[topic].share, std::move(words));
    }
    return rows;
  });
}

/// Counts plus beta, for the columns that `words` name.
Matrix components(nb::handle host, const Model& given, const std::vector<std::string>& words) {
  if (words.empty()) throw InputError("a matrix needs a column");
  const auto fill = [=, model = Internals::shared(given)] {
    std::vector<double> values(model->num_topics() * words.size(), model->priors.beta);
    for (std::size_t column = 0; column < words.size(); ++column) {
      const auto word = model->lexicon.words.find(words[column]);
      if (!word) continue;
      for (const TopicCount& cell : model->counts.of_word(*word))
        values[to_index(cell.topic) * words.size() + column] += cell.count;
    }
    return values;
  };
  return to_matrix(run_task(host, fill), words.size());
}

auto diff(nb::handle host, const Model& before, const Model& after) {
  return run_job(host, {}, [=](const Request&, Workers, Call& call) {
    return diff_models(Internals::of(before), "this model", Internals::of(after), "`newer`", call);
  });
}

}  // namespace

void define_model(nb::module_& module) {
  nb::class_<Model>(module, "Model")
      .def_prop_ro("algorithm", [](const Model& model) { return name_of(Internals::of(model).algorithm); })
      .def_prop_ro("tokenizer",
                   [](const Model& model) { return name_of(Internals::of(model).text.tokenizer.kind); })
      .def_prop_ro("num_topics", &Model::num_topics)
      .def_prop_ro("alpha", [](const Model& model) { return Internals::of(model).priors.alpha; })
      .def_prop_ro("beta", [](const Model& model) { return Internals::of(model).priors.beta; })
      .def_prop_ro("is_exhaustive",
                   [](const Model& model) { return tagger_of(Internals::of(model)).is_exhaustive; })
      .def_prop_ro("label_type",
                   [](const Model& model) { return tagger_of(Internals::of(model)).label_type; })
      .def_prop_ro("was_told_exhaustive",
                   [](const Model& model) { return tagger_of(Internals::of(model)).was_told_exhaustive; })
      .def_prop_ro("none_label",
                   [](const Model& model) { return tagger_of(Internals::of(model)).none_label; })
      .def("categories", &Model::categories)
      .def("words", &Model::vocabulary);
  module.def("load", load).def("save", save).def("to_bytes", to_bytes).def("from_bytes", from_bytes);
  module.def("topics", shown_topics).def("components", components).def("diff", diff);
  module.def("edit", edit, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg(), nb::arg().none());
}

}  // namespace adlda
