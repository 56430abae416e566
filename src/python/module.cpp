// adlda._core: each function runs one job. All take the call's host, and those with options a dictionary of
// them.
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "cli/results_json.h"
#include "corpus/held_out.h"
#include "io/file.h"
#include "jobs/difference.h"
#include "jobs/preparation.h"
#include "jobs/training_alone.h"
#include "jobs/trending.h"
#include "model/model_file.h"
#include "python/arguments.h"
#include "python/packing.h"

namespace adlda {
namespace {

/// A model that never changes, which calls on any threads share.
class SharedModel {
 public:
  explicit SharedModel(TopicModel model) : state_(std::make_shared<State>(std::move(model))) {}

  const TopicModel& operator*() const { return state_->model; }
  const TopicModel* operator->() const { return &state_->model; }
  /// It is as large as the model, so it is made only when it is needed.
  const MixInferrer& inferrer() const {
    std::call_once(state_->made, [&] { state_->inferrer.emplace(state_->model, InferenceOptions{}); });
    return *state_->inferrer;
  }

 private:
  struct State {
    explicit State(TopicModel trained) : model(std::move(trained)) {}
    TopicModel model;
    std::once_flag made;
    std::optional<MixInferrer> inferrer;
  };
  std::shared_ptr<State> state_;
};

using Matrix = nb::ndarray<nb::numpy, double, nb::ndim<2>>;

Matrix to_matrix(std::vector<double> values, std::size_t num_columns) {
  auto* const kept = new std::vector(std::move(values));
  const nb::capsule owner(kept, [](void* held) noexcept { delete static_cast<std::vector<double>*>(held); });
  kept->reserve(1);  // NumPy takes a null pointer as a request to allocate.
  return Matrix(kept->data(), {kept->size() / num_columns, num_columns}, owner);
}

// The work of a call captures by value, as `Call::run` asks.

auto fit(nb::handle host, const nb::dict& given, const SharedModel* earlier) {
  const auto call = std::make_shared<Call>(host);
  return call->run([=, options = train_arguments(given, *call),
                    from = earlier != nullptr ? std::optional(*earlier) : std::nullopt](Workers workers) {
    TrainedModel trained = train_alone(options, from ? &**from : nullptr, workers, *call, *call);
    std::vector<double> npmi(trained.scores.size());
    std::ranges::transform(trained.scores, npmi.begin(), &Coherence::npmi);
    return std::tuple(SharedModel(std::move(trained.model)), std::move(npmi), trained.sweeps);
  });
}

std::uint64_t prepare(nb::handle host, const nb::dict& given, const std::filesystem::path& path) {
  const auto call = std::make_shared<Call>(host);
  return call->run([=, read = read_arguments(given, *call), text = text_arguments(given)](Workers workers) {
    return prepare_corpus(read, text, nullptr, path, workers, *call);
  });
}

SharedModel load(nb::handle host, const std::filesystem::path& path) {
  return std::make_shared<Call>(host)->run([=](Workers) { return SharedModel(load_model(path)); });
}

void save(nb::handle host, const SharedModel& model, const std::filesystem::path& path) {
  std::make_shared<Call>(host)->run([=](Workers) {
    save_model(*model, path);
    return true;
  });
}

void save_page(nb::handle host, const std::string& page, const std::filesystem::path& path) {
  std::make_shared<Call>(host)->run([=](Workers) {
    AtomicFile file(path);
    file.write(page);
    file.commit();
    return true;
  });
}

SharedModel edit(nb::handle host, const nb::dict& given, const SharedModel& model) {
  return std::make_shared<Call>(host)->run(
      [=, edits = edit_arguments(given)](Workers) { return SharedModel(edited(*model, edits)); });
}

/// Counts plus beta, for the columns that `words` name.
Matrix components(nb::handle host, const SharedModel& model, const std::vector<std::string>& words) {
  if (words.empty()) throw InputError("a matrix needs a column");
  const auto fill = [=](Workers) {
    std::vector<double> values(model->num_topics() * words.size(), model->priors.beta);
    for (std::size_t column = 0; column < words.size(); ++column) {
      const auto word = model->lexicon.words.find(words[column]);
      if (!word) continue;
      for (const TopicCount cell : model->counts.of_word(*word))
        values[to_index(cell.topic) * words.size() + column] += cell.count;
    }
    return values;
  };
  return to_matrix(std::make_shared<Call>(host)->run(fill), words.size());
}

Matrix transform(nb::handle host, const nb::dict& given, const SharedModel& model,
                 std::size_t expected_rows) {
  const auto call = std::make_shared<Call>(host);
  const auto infer = [=, read = read_arguments(given, *call)](Workers workers) {
    RecordStream records(read, {}, &model->text, workers, *call);
    return infer_matrix(model.inferrer(), records, expected_rows, workers, *call);
  };
  return to_matrix(call->run(infer), model->num_topics());
}

WordLists tokenize(nb::handle host, const nb::dict& given, const SharedModel& model) {
  const auto call = std::make_shared<Call>(host);
  return call->run([=, read = read_arguments(given, *call)](Workers workers) {
    RecordStream records(read, {}, &model->text, workers, *call);
    WordLists documents;
    map_to_counted(records, [&](const Record& record) {
      std::vector<std::string>& tokens = documents.emplace_back();
      for (ByteReader in(record.counted); !in.done();) {
        const std::string word(in.string());
        tokens.insert(tokens.end(), static_cast<std::size_t>(std::ceil(in.amount())), word);
      }
    });
    return documents;
  });
}

// These return JSON, and `report` its page.

std::string topics(nb::handle host, const nb::dict& given, const SharedModel& model) {
  return std::make_shared<Call>(host)->run([=, words = words_argument(given, 1, 1e9)](Workers) {
    return topics_json(*model, find_top_words(*model, words));
  });
}

std::string evaluate(nb::handle host, const nb::dict& given, const SharedModel& model) {
  const auto call = std::make_shared<Call>(host);
  return call->run(
      [=, read = read_arguments(given, *call), words = words_argument(given, 2, 200)](Workers workers) {
        const Corpus text = load_held_out(read, {}, &model->text, workers, *call);
        const Evaluation result = evaluate_model(*model, text, words, {}, workers);
        warn_of_missing_words(result, text, *call);
        return evaluation_json(result, review_topics(*model, result.scores), "");
      });
}

std::string diff(nb::handle host, const SharedModel& before, const SharedModel& after) {
  const auto call = std::make_shared<Call>(host);
  return call->run(
      [=](Workers) { return changes_json(diff_models(*before, "this model", *after, "`newer`", *call)); });
}

std::string trends(nb::handle host, const nb::dict& given, const SharedModel& model) {
  const auto call = std::make_shared<Call>(host);
  return call->run([=, options = report_arguments(given, *call)](Workers workers) {
    RecordStream records(options.read, {}, &model->text, workers, *call);
    return timeline_json(follow_topics(*model, records, options.period, {}, workers, *call), *model);
  });
}

std::string typical(nb::handle host, const nb::dict& given, const SharedModel& model) {
  const auto call = std::make_shared<Call>(host);
  return call->run([=, options = report_arguments(given, *call)](Workers workers) {
    ReportFacts facts;
    survey_corpus(*model, options, facts, workers, *call);
    Json rows = Json::array();
    for (std::size_t topic = 0; topic < facts.typical.size(); ++topic) {
      for (const TypicalDocument& document : facts.typical[topic].best())
        rows.push_back({topic, document.id, document.share, document.text});
    }
    return json_text(rows);
  });
}

std::string report(nb::handle host, const nb::dict& given, const SharedModel& model) {
  const auto call = std::make_shared<Call>(host);
  return call->run([=, options = report_arguments(given, *call)](Workers workers) {
    ReportFacts facts;
    facts.model_path = model_file_name;
    facts.title = options.title;
    facts.language = options.language;
    if (!options.read.paths.empty()) survey_corpus(*model, options, facts, workers, *call);
    return report_page(*model, facts);
  });
}

/// JSON Lines: the matches, or with a truth the quality at each weight.
std::string recommend_texts(nb::handle host, const nb::dict& given, const SharedModel& model) {
  const auto call = std::make_shared<Call>(host);
  return call->run([=, options = recommend_arguments(given, *call)](Workers workers) {
    std::string lines;
    const TruthResult result = recommend_from_text(
        *model, options, workers, [&](std::string_view more) { lines += more; }, *call);
    if (options.truth_file.empty()) return lines;
    for (const ListQuality& row : result.by_weight)
      lines += json_text({row.topic_weight, row.recall, row.ndcg});
    return lines;
  });
}

/// What is not the input's fault is the system's, such as a full disk.
void translate(const std::exception_ptr& thrown, void* input_error) {
  try {
    std::rethrow_exception(thrown);
  } catch (const PathError& error) {
    PyErr_SetObject(PyExc_OSError, nb::make_tuple(error.code(), to_str(error.what())).ptr());
  } catch (const InputError& error) {
    PyErr_SetObject(static_cast<PyObject*>(input_error), to_str(error.what()).ptr());
  } catch (const std::runtime_error& error) {
    PyErr_SetObject(PyExc_OSError, to_str(error.what()).ptr());
  }
}

void define_model(nb::module_& module) {
  nb::class_<SharedModel>(module, "Model")
      .def_prop_ro("algorithm", [](const SharedModel& model) { return to_str(name_of(model->algorithm)); })
      .def_prop_ro("tokenizer",
                   [](const SharedModel& model) { return to_str(name_of(model->text.tokenizer.kind)); })
      .def_prop_ro("num_topics", [](const SharedModel& model) { return model->num_topics(); })
      .def_prop_ro("alpha", [](const SharedModel& model) { return model->priors.alpha; })
      .def_prop_ro("beta", [](const SharedModel& model) { return model->priors.beta; })
      .def("words", [](const SharedModel& model) {
        nb::list words;
        for (std::size_t word = 0; word < model->lexicon.size(); ++word)
          words.append(to_str(model->lexicon.words[word_at(word)]));
        return words;
      });
}

void define_module(nb::module_& module) {
  nb::set_leak_warnings(false);  // A daemon thread may still hold a model at exit.
  PyObject* const input_error = PyErr_NewException("adlda._core.InputError", PyExc_ValueError, nullptr);
  module.attr("InputError") = nb::handle(input_error);
  module.attr("version") = ADLDA_PACKAGE_VERSION;
  nb::register_exception_translator(translate, input_error);
  define_model(module);
  define_packing(module);
  module.def("fit", fit, nb::arg(), nb::arg(), nb::arg().none());
  module.def("prepare", prepare).def("load", load).def("save", save).def("edit", edit).def("diff", diff);
  module.def("components", components).def("transform", transform).def("tokenize", tokenize);
  module.def("topics", topics).def("evaluate", evaluate).def("trends", trends).def("typical", typical);
  module.def("save_page", save_page).def("report", report).def("recommend", recommend_texts);
}

}  // namespace
}  // namespace adlda

NB_MODULE(_core, module) { adlda::define_module(module); }  // NOLINT: the macro's names are Python's.
