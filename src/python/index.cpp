#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "python/jobs.h"
#include "records/column_names.h"
#include "records/formats/columns.h"

namespace adlda {
namespace {

/// Its lock is taken only without the GIL, since a job that holds the lock may ask for the GIL.
struct SharedIndex {
  explicit SharedIndex(std::shared_ptr<Recommender> made)
      : index(std::move(made)),
        inferrer(std::make_shared<MixInferrer>(make_post_inferrer(*index->model(), {}))) {}

  std::shared_ptr<Recommender> index;
  std::shared_ptr<const MixInferrer> inferrer;
};

void add_to_index(nb::handle host, const Request& given, const SharedIndex& live, bool has_integer_ids) {
  run_job(host, given, [=](Request request, Workers workers, Call& call) {
    request.needs_times = false;
    request.needs_ids = true;
    request.clock = live.index->clock();
    RecordStream records = RecordStream::open(request, live.index->model()->text, workers, call);
    return add_posts(*live.index, records, *live.inferrer, 0, call, has_integer_ids).size();
  });
}

void add_clicks(nb::handle host, const Request& given, const SharedIndex& live) {
  run_job(host, given, [=](Request request, Workers workers, Call& call) {
    request.clock = live.index->clock();
    add_log(*live.index, read_log(request, opt::clicks, workers.ranks, call), request, workers.ranks, call);
    live.index->learn_if_due(workers.threads, call);
    return true;
  });
}

void learn_weights(nb::handle host, const SharedIndex& live) {
  run_job(host, {}, [=](const Request&, Workers workers, Call& call) {
    live.index->rebuild();
    live.index->learn(workers.threads, call);
    return true;
  });
}

void expire_before(nb::handle host, const Request& given, const SharedIndex& live, const std::string& time) {
  run_job(host, given, [=](const Request& request, Workers, Call&) {
    TimeParser parser(request, live.index->clock());
    live.index->expire(Instant(checked_time(parser, time, {"before", 0})));
    return true;
  });
}

/// The lists, or with a truth their quality. The paths are the queries', if there are any, and then the
/// candidates'.
auto recommend_from(nb::handle host, const Request& given, const SharedIndex& live, bool has_queries) {
  return run_job(host, given, [=](Request request, Workers workers, Call& call) {
    if (has_queries) request.set(opt::queries, request.paths.at(0));
    if (request.paths.size() > (has_queries ? 1 : 0)) request.set(opt::candidates, request.paths.back());
    std::vector<RecommendedList> lists;
    const auto keep = [&](std::span<const RecommendedList> more) {
      lists.insert(lists.end(), more.begin(), more.end());
    };
    TruthResult result =
        recommend_from_text(*live.index, *live.inferrer, request, request.recommending, workers, keep, call);
    return std::tuple(std::move(lists), std::move(result), live.index->metadata().has_integer_ids);
  });
}

using BlendParts = std::tuple<Signals, double, double>;

}  // namespace

void define_index(nb::module_& module) {
  const auto without_gil = nb::call_guard<nb::gil_scoped_release>();
  nb::class_<SharedIndex>(module, "Index")
      .def("__init__",
           [](SharedIndex* self, const SharedModel& model) {
             new (self) SharedIndex(std::make_shared<Recommender>(model.shared()));
           })
      .def(
          "model", [](const SharedIndex& live) { return SharedModel(*live.index->model()); }, without_gil)
      .def(
          "num_posts", [](const SharedIndex& live) { return live.index->metadata().num_posts; }, without_gil)
      .def(
          "remove",
          [](const SharedIndex& live, const std::vector<std::string>& ids) {
            return live.index->remove(ids);
          },
          without_gil)
      .def(
          "blend",
          [](const SharedIndex& live) {
            const Blend blend = live.index->view().blend;
            return BlendParts(blend.weights, blend.popular_half_life, blend.own_half_life);
          },
          without_gil)
      .def(
          "fix_blend",
          [](const SharedIndex& live, const BlendParts& parts) {
            live.index->fix_blend({std::get<0>(parts), std::get<1>(parts), std::get<2>(parts)});
          },
          without_gil);
  module.attr("signals") = names_of(Signal{});
  module.attr("click_rows") = click_rows;
  module.def("add", add_to_index)
      .def("click", add_clicks)
      .def("learn", learn_weights)
      .def("expire", expire_before)
      .def("recommend", recommend_from);
  module.def("other_id_column", [](const std::string& table, const Cells& names, const Request& request) {
    return other_id_column({names, {table}}, request);
  });
  module.def("is_index", Recommender::is_file);
  module.def("load_index", [](nb::handle host, const std::filesystem::path& path) {
    return run_job(host, {}, [=](const Request& request, Workers workers, Call&) {
      return SharedIndex(load_index(path, *request.guard, workers.ranks));
    });
  });
  module.def("save_index", [](nb::handle host, const SharedIndex& live, const std::filesystem::path& path) {
    run_task(host, [=] {
      FileGuard guard;
      live.index->save(path, guard);
      return true;
    });
  });
}

}  // namespace adlda
