// adlda._core. Every function takes the call's host, and those that read text also take a Request.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "base/private_data.h"
#include "jobs/evaluation.h"
#include "jobs/preparation.h"
#include "jobs/reporting.h"
#include "jobs/training.h"
#include "jobs/trending.h"
#include "python/jobs.h"
#include "records/label_cell.h"

namespace adlda {
namespace {

auto fit(nb::handle host, Request given, const std::optional<Model>& earlier) {
  if (!given.has(opt::eval_every)) given.set(opt::eval_every, max_sweeps);  // Only after the last sweep.
  if (earlier) given.training.earlier = &Internals::of(*earlier);
  // The work keeps the earlier model alive, since it may outlive the call.
  return run_job(host, std::move(given),
                 [kept = earlier](const Request& request, Workers workers, Call& call) {
                   TrainingResult result =
                       run_training(request, request.training, Cluster(workers.ranks, workers.threads.size()),
                                    workers, call, call, request.labels);
                   return std::tuple(Internals::model_of(std::move(*result.model)), std::move(result.scores),
                                     result.sweeps);
                 });
}

Model label(nb::handle host, const Request& given, const Model& model) {
  return run_job(host, given, [=](const Request& request, Workers workers, Call& call) {
    return Internals::model_of(
        label_model(Internals::of(model), request, request.training.seeds, request.labels, workers, call));
  });
}

/// For each cell, the categories that it names, as the model spells those that it has.
std::vector<std::vector<std::string>> read_labels(const Model& model, const std::vector<std::string>& cells) {
  const Tagger& tagger = tagger_of(Internals::of(model));
  LabelColumn column(tagger.names(), tagger.none_label);
  std::vector<std::size_t> numbers;
  numbers.reserve(cells.size());
  for (const std::string& cell : cells)
    numbers.push_back(column.add(read_label_cell(cell, {"the labels", numbers.size() + 1})).value_or(0));
  Messages silence;
  const std::vector<Labels> meanings = column.resolve(silence);
  std::vector<std::vector<std::string>> names;
  names.reserve(cells.size());
  for (const std::size_t number : numbers) names.push_back(meanings[number].categories);
  return names;
}

std::uint64_t prepare(nb::handle host, const Request& given, const std::filesystem::path& path) {
  return run_job(host, given, [=](const Request& request, Workers workers, Call& call) {
    return prepare_corpus(request, {}, path, workers, call);
  });
}

void save_page(nb::handle host, const std::string& page, const std::filesystem::path& path) {
  run_task(host, [=] {
    FileGuard guard;
    write_file(path, page, guard);
    return true;
  });
}

/// For the jobs that take a model and text.
template <auto job>
auto on_text(nb::handle host, const Request& given, const Model& model) {
  return run_job(host, given, [=](const Request& request, Workers workers, Call& call) {
    return job(Internals::of(model), request, workers, call);
  });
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

/// Bad input becomes ValueError. Bad paths and other failures, such as a full disk, become OSError.
void translate(const std::exception_ptr& thrown, void* damaged_file) {
  try {
    std::rethrow_exception(thrown);
  } catch (const PathError& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code(), to_message(error.what())).ptr());
  } catch (const DamagedFile& error) {
    PyErr_SetObject(static_cast<PyObject*>(damaged_file), to_message(error.what()).ptr());
  } catch (const InputError& error) {
    PyErr_SetObject(PyExc_ValueError, to_message(error.what()).ptr());
  } catch (const std::runtime_error& error) {
    PyErr_SetObject(PyExc_OSError, to_message(error.what()).ptr());
  }
}

void define_module(nb::module_& module) {
  nb::set_leak_warnings(false);  // A daemon thread may still hold a model at exit.
  module.attr("version") = ADLDA_PACKAGE_VERSION;
  module.def("value_without_private", [](const std::string& word) { return value_without_private(word); });
  // The service must tell this from a bad request.
  PyObject* const damaged_file = PyErr_NewException("adlda._core.DamagedFile", PyExc_ValueError, nullptr);
  module.attr("DamagedFile") = nb::handle(damaged_file);
  nb::register_exception_translator(translate, damaged_file);
  define_model(module);
  define_packing(module);
  define_request(module);
  define_results(module);
  module.def("fit", fit, nb::arg(), nb::arg(), nb::arg().none());
  module.def("label", label).def("read_labels", read_labels);
  module.def("prepare", prepare).def("save_page", save_page);
  module.def("typical", on_text<typical>).def("report", on_text<report>);
  module.def("evaluate", on_text<run_evaluation>).def("trends", on_text<follow_topics>);
  define_analysis(module);
  define_index(module);
}

}  // namespace

}  // namespace adlda

NB_MODULE(_core, module) { adlda::define_module(module); }  // NOLINT: the macro's names are Python's.
