#include <cmath>

#include "base/private_data.h"
#include "trends/change.h"

// adlda._core: each function runs one job. All take the call's host, and some a Request with options or text.
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "io/file.h"
#include "jobs/evaluation.h"
#include "jobs/inference.h"
#include "jobs/preparation.h"
#include "jobs/reporting.h"
#include "jobs/training.h"
#include "jobs/trending.h"
#include "model/editing.h"
#include "model/model_file.h"
#include "python/jobs.h"
#include "trends/pairing.h"
#include "trends/trends_file.h"

namespace adlda {
namespace {

using Matrix = nb::ndarray<nb::numpy, double, nb::ndim<2>>;

Matrix to_matrix(std::vector<double> values, std::size_t num_columns) {
  auto* const kept = new std::vector(std::move(values));
  const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<std::vector<double>*>(held); });
  kept->reserve(1);  // NumPy takes a null pointer as a request to allocate.
  return Matrix(kept->data(), {kept->size() / num_columns, num_columns}, owner);
}

auto fit(nb::handle host, const Request& given, const SharedModel* earlier) {
  return run_job(
      host, given,
      [from = earlier != nullptr ? std::optional(*earlier) : std::nullopt](Request request, Workers workers,
                                                                           Call& call) {
        if (from) request.training.earlier = &**from;
        if (!request.has(opt::eval_every)) request.set(opt::eval_every, max_sweeps);  // Only after the last.
        TrainingResult result = run_training(
            request, request.training, Cluster(workers.ranks, workers.threads.size()), workers, call, call);
        return std::tuple(SharedModel(std::move(*result.model)), std::move(result.scores), result.sweeps);
      });
}

std::uint64_t prepare(nb::handle host, const Request& given, const std::filesystem::path& path) {
  return run_job(host, given, [=](const Request& request, Workers workers, Call& call) {
    return prepare_corpus(request, {}, path, workers, call);
  });
}

SharedModel load(nb::handle host, const std::filesystem::path& path) {
  return run_task(host, [=] {
    FileGuard guard;
    return SharedModel(load_model(path, guard));
  });
}

void save(nb::handle host, const SharedModel& model, const std::filesystem::path& path) {
  run_task(host, [=] {
    FileGuard guard;
    save_model(*model, path, guard);
    return true;
  });
}

void save_page(nb::handle host, const std::string& page, const std::filesystem::path& path) {
  run_task(host, [=] {
    FileGuard guard;
    write_file(path, page, guard);
    return true;
  });
}

SharedModel edit(nb::handle host, const Request& request, const SharedModel& model, nb::handle names,
                 nb::handle merges, nb::handle hidden, nb::handle shown, const SharedModel* like) {
  const Edits edits{
      cast_or_refuse<decltype(Edits::names)>(names, "name", "a dictionary of topics' numbers and names"),
      cast_or_refuse<decltype(Edits::merges)>(merges, "merge",
                                              "a list of groups of topics' numbers, such as [(3, 9)]"),
      cast_or_refuse<decltype(Edits::hidden)>(hidden, "hide", "a list of topics' numbers"),
      cast_or_refuse<decltype(Edits::shown)>(shown, "show", "a list of topics' numbers")};
  return run_job(
      host, request,
      [=, old = like != nullptr ? std::optional(*like) : std::nullopt](const Request&, Workers, Call& call) {
        TopicModel result = *model;
        if (old) edit_like(result, **old, call);
        result = edited(std::move(result), edits);
        edit_categories(result, request);
        return SharedModel(std::move(result));
      });
}

/// Counts plus beta, for the columns that `words` name.
Matrix components(nb::handle host, const SharedModel& model, const std::vector<std::string>& words) {
  if (words.empty()) throw InputError("a matrix needs a column");
  const auto fill = [=] {
    std::vector<double> values(model->num_topics() * words.size(), model->priors.beta);
    for (std::size_t column = 0; column < words.size(); ++column) {
      const auto word = model->lexicon.words.find(words[column]);
      if (!word) continue;
      for (const TopicCount cell : model->counts.of_word(*word))
        values[to_index(cell.topic) * words.size() + column] += cell.count;
    }
    return values;
  };
  return to_matrix(run_task(host, fill), words.size());
}

Matrix transform(nb::handle host, const Request& given, const SharedModel& model, std::size_t expected_rows) {
  const auto infer = [=](const Request& request, Workers workers, Call& call) {
    return infer_matrix(model.inferrer(), request, expected_rows, workers, call);
  };
  return to_matrix(run_job(host, given, infer), model->num_topics());
}

Matrix tag(nb::handle host, const Request& given, const SharedModel& model) {
  const auto work = [=](const Request& request, Workers workers, Call& call) {
    return tag_matrix(model.inferrer(), request, workers, call);
  };
  std::vector<double> values = run_job(host, given, work);
  return to_matrix(std::move(values), model.inferrer().tagger().categories.size() + 1);
}

/// For the jobs that take a model and text.
template <auto job>
auto on_text(nb::handle host, const Request& given, const SharedModel& model) {
  return run_job(host, given, [=](const Request& request, Workers workers, Call& call) {
    return job(*model, request, workers, call);
  });
}

WordLists tokenize(const TopicModel& model, const Input& input, Workers workers, Messages& messages) {
  RecordStream records = RecordStream::open(input, model.text, workers, messages);
  WordLists documents;
  map_to_counted(records, [&](const Record& record) {
    std::vector<std::string>& tokens = documents.emplace_back();
    RecordView{0, {}, {}, {}, record.counted}.for_each_count([&](std::string_view word, double count) {
      tokens.insert(tokens.end(), static_cast<std::size_t>(std::ceil(count)), std::string(word));
    });
  });
  return documents;
}

auto topics(const TopicModel& model, const Input& input, Workers /*workers*/, Messages& /*messages*/) {
  return summarize_topics(model, input[opt::listed_words]);
}

auto typical(const TopicModel& model, const Input& input, Workers workers, Messages& messages) {
  std::vector<std::vector<TypicalDocument>> by_topic;
  for (const TypicalDocuments& documents : survey_corpus(model, input, workers, messages).typical)
    by_topic.push_back(documents.best());
  return by_topic;
}

std::string report(const TopicModel& model, const Input& input, Workers workers, Messages& messages) {
  return make_report(model, {}, input, workers, messages);
}

auto diff(nb::handle host, const SharedModel& before, const SharedModel& after) {
  return run_job(host, {}, [=](const Request&, Workers, Call& call) {
    return diff_models(*before, "this model", *after, "`newer`", call);
  });
}

/// Bad input becomes ValueError. Bad paths and other failures, such as a full disk, become OSError.
void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const PathError& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code(), to_message(error.what())).ptr());
  } catch (const InputError& error) {
    PyErr_SetObject(PyExc_ValueError, to_message(error.what()).ptr());
  } catch (const std::runtime_error& error) {
    PyErr_SetObject(PyExc_OSError, to_message(error.what()).ptr());
  }
}

void define_model(nb::module_& module) {
  nb::class_<SharedModel>(module, "Model")
      .def_prop_ro("algorithm", [](const SharedModel& model) { return name_of(model->algorithm); })
      .def_prop_ro("tokenizer", [](const SharedModel& model) { return name_of(model->text.tokenizer.kind); })
      .def_prop_ro("num_topics", [](const SharedModel& model) { return model->num_topics(); })
      .def_prop_ro("alpha", [](const SharedModel& model) { return model->priors.alpha; })
      .def_prop_ro("beta", [](const SharedModel& model) { return model->priors.beta; })
      .def("categories",
           [](const SharedModel& model) {
             return !model->tagger ? std::vector<Category>() : model.inferrer().tagger().categories;
           })
      .def("words", [](const SharedModel& model) {
        nb::list words;
        for (std::size_t word = 0; word < model->lexicon.size(); ++word)
          words.append(model->lexicon.words[word_at(word)]);
        return words;
      });
}

void define_module(nb::module_& module) {
  nb::set_leak_warnings(false);  // A daemon thread may still hold a model at exit.
  module.attr("version") = ADLDA_PACKAGE_VERSION;
  module.def("value_without_private", [](const std::string& word) { return value_without_private(word); });
  nb::register_exception_translator(translate);
  define_model(module);
  define_packing(module);
  define_request(module);
  define_results(module);
  module.def("fit", fit, nb::arg(), nb::arg(), nb::arg().none());
  module.def("prepare", prepare).def("load", load).def("save", save).def("diff", diff);
  module.def("edit", edit, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(),
             nb::arg().none());
  module.def("components", components)
      .def("transform", transform)
      .def("save_page", save_page)
      .def("tag", tag);
  module.def("tokenize", on_text<tokenize>).def("topics", on_text<topics>).def("typical", on_text<typical>);
  module.def("evaluate", on_text<run_evaluation>).def("trends", on_text<follow_topics>);
  module.def("report", on_text<report>);
  define_index(module);
}

}  // namespace
}  // namespace adlda

NB_MODULE(_core, module) { adlda::define_module(module); }  // NOLINT: the macro's names are Python's.
