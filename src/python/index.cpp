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

// An index's lock is taken only without the GIL, since a job that holds the lock may ask for the GIL.

void add_to_index(nb::handle host, const Request& given, const Index& live, bool has_integer_ids) {
  run_job(host, given, [=](const Request& request, Workers workers, Call& call) {
    Recommender& index = Internals::of(live);
    RecordStream records =
        RecordStream::open(for_index(index, request, /*needs_ids=*/true), index.model()->text, workers, call);
    return add_posts(index, records, 0, call, has_integer_ids).size();
  });
}

void add_clicks(nb::handle host, const Request& given, const Index& live) {
  run_job(host, given, [=](const Request& request, Workers workers, Call& call) {
    Recommender& index = Internals::of(live);
    const Input logs = for_index(index, request, /*needs_ids=*/false);
    add_log(index, read_log(logs, opt::clicks, workers.ranks, call), request, workers.ranks, call);
    if (index.is_due_to_learn()) index.learn(workers.threads, call);
    return true;
  });
}

void learn_weights(nb::handle host, const Index& live) {
  run_job(host, {}, [=](const Request&, Workers workers, Call& call) {
    Internals::of(live).rebuild();
    Internals::of(live).learn(workers.threads, call);
    return true;
  });
}

void expire_before(nb::handle host, const Request& given, const Index& live, const std::string& time) {
  run_job(host, given, [=](const Request& request, Workers, Call&) {
    TimeParser parser(request, Internals::of(live).clock());
    Internals::of(live).expire(Instant(checked_time(parser, time, {"before", 0})));
    return true;
  });
}

/// The lists, or with a truth their quality. The paths are the queries', if there are any, and then the
/// candidates'.
auto recommend_from(nb::handle host, Request given, const Index& live, bool has_queries) {
  if (has_queries) given.set(opt::queries, given.paths.at(0));
  if (given.paths.size() > (has_queries ? 1 : 0)) given.set(opt::candidates, given.paths.back());
  return run_job(host, std::move(given), [=](const Request& request, Workers workers, Call& call) {
    Recommender& index = Internals::of(live);
    std::vector<RecommendedList> lists;
    const auto keep = [&](std::span<const RecommendedList> more) {
      lists.insert(lists.end(), more.begin(), more.end());
    };
    TruthResult result = recommend_from_text(index, request, request.recommending, workers, keep, call);
    return std::tuple(std::move(lists), std::move(result), index.metadata().has_integer_ids);
  });
}

using BlendParts = std::tuple<Signals, double, double>;

}  // namespace

void define_index(nb::module_& module) {
  const auto without_gil = nb::call_guard<nb::gil_scoped_release>();
  nb::class_<Index>(module, "Index")
      .def(nb::init<const Model&>())
      .def("model", &Index::model)
      .def("remove", &Index::remove, without_gil)
      .def(
          "num_posts", [](const Index& live) { return Internals::of(live).metadata().num_posts; },
          without_gil)
      .def(
          "blend",
          [](const Index& live) {
            const Blend blend = Internals::of(live).view().blend;
            return BlendParts(blend.weights, blend.popular_half_life, blend.own_half_life);
          },
          without_gil)
      .def(
          "fix_blend",
          [](const Index& live, const BlendParts& parts) {
            Internals::of(live).fix_blend({std::get<0>(parts), std::get<1>(parts), std::get<2>(parts)});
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
    return run_task(host, [=] { return Index::load(path); });
  });
  module.def("save_index", [](nb::handle host, const Index& live, const std::filesystem::path& path) {
    run_task(host, [=] {
      live.save(path);
      return true;
    });
  });
}

}  // namespace adlda
