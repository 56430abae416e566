#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "io/own_files.h"
#include "jobs/mix_file.h"
#include "python/jobs.h"
#include "records/column_names.h"
#include "records/formats/columns.h"

namespace adlda {
namespace {

/// Adds the request's posts or clicks.
void update_index_from(nb::handle host, const Request& given, const Index& live, bool has_integer_ids,
                       bool may_replace) {
  run_job(host, given, [=](const Request& request, Workers workers, Call& call) {
    LiveIndex& index = Internals::of(live);
    IndexUpdate update = read_update(*index.store(), nullptr, request, workers, call);
    update.has_integer_ids = has_integer_ids;
    update.may_replace = may_replace;
    update.first_number = request.supplied.empty() ? 1 : 0;  // As a file's rows count, or a list's.
    update.stop = workers.stop;
    return index.write(std::move(update), workers.threads, call);
  });
}

void set_index_model(nb::handle host, const Index& live, const Model& model) {
  run_job(host, {}, [=](const Request&, Workers workers, Call& call) {
    return Internals::of(live).write({.model = Internals::shared(model), .stop = workers.stop},
                                     workers.threads, call);
  });
}

void learn_weights(nb::handle host, const Index& live) {
  run_job(host, {}, [=](const Request&, Workers workers, Call& call) {
    Internals::of(live).learn(workers.threads, call);
    return true;
  });
}

void expire_before(nb::handle host, const Request& given, const Index& live, const std::string& time) {
  run_job(host, given, [=](const Request& request, Workers workers, Call& call) {
    LiveIndex& index = Internals::of(live);
    TimeParser parser(for_index(request, index.store()->state().time_zone, /*needs_ids=*/false));
    // GCC 12 destroys members twice if an initializer of such an aggregate throws.
    const Instant before(checked_time(parser, time, {"before", 0}));
    return index.write({.expire_before = before}, workers.threads, call);
  });
}

Index open_index(nb::handle host, const Request& given, const std::filesystem::path& path, bool is_copy) {
  return run_job(host, given, [=](const Request& request, Workers, Call&) {
    const IndexSettings settings = index_settings(request);
    auto index = (is_copy ? LiveIndex::load : LiveIndex::open)(path, settings);
    index->current();
    return Internals::index_of(std::move(index));
  });
}

ListSource list_source_of(const Index& live, const Request&) { return ListSource(Internals::of(live)); }
ListSource list_source_of(const Model& model, const Request& request) {
  return {Internals::shared(model), request};
}

/// The lists, or with a truth their quality. The paths are the queries', if there are any, and then the
/// candidates'.
template <class IndexOrModel>
auto recommend_from(nb::handle host, Request given, const IndexOrModel& from, bool has_queries) {
  if (has_queries) given.set(opt::queries, given.paths.at(0));
  if (given.paths.size() > (has_queries ? 1 : 0)) given.set(opt::candidates, given.paths.back());
  return run_job(host, std::move(given), [=](const Request& request, Workers workers, Call& call) {
    ListSource source = list_source_of(from, request);
    std::vector<RecommendedList> lists;
    const auto keep = [&](std::span<const RecommendedList> more) {
      lists.insert(lists.end(), more.begin(), more.end());
    };
    TruthResult result = recommend_from_text(source, request, request.recommending, workers, keep, call);
    return std::tuple(std::move(lists), std::move(result), source.state().has_integer_ids);
  });
}

void fix_blend(const Index& live, const std::string& settings) {
  const Blend blend =
      Blend::parse(settings);  // As in `expire_before`, this must not throw within the aggregate.
  ThreadPool alone(1);
  Messages silence;
  Internals::of(live).write({.fixed_blend = blend}, alone, silence);
}

// The rest are for the service, whose requests are already typed. Times are Unix seconds.

std::optional<Instant> instant_of(std::optional<std::int64_t> seconds) {
  return seconds ? std::optional(Instant(std::chrono::seconds(*seconds))) : std::nullopt;
}

void add_post_rows(
    Index& live,
    const std::vector<std::tuple<std::string, std::string, std::optional<std::int64_t>, std::string>>& rows) {
  std::vector<Post> posts;
  posts.reserve(rows.size());
  for (const auto& [id, text, time, author] : rows) posts.push_back({id, text, instant_of(time), author});
  live.add(posts);
}

void add_click_rows(
    Index& live, const std::vector<std::tuple<std::string, std::string, std::optional<std::int64_t>>>& rows) {
  std::vector<Click> clicks;
  clicks.reserve(rows.size());
  for (const auto& [user, item, time] : rows) clicks.push_back({user, item, instant_of(time)});
  live.click(clicks);
}

std::string list_as_json(const Index& live, const std::string& user, const std::string& text, std::size_t top,
                         std::optional<std::vector<std::string>> allow, double min_score) {
  const RecommendedList list{user, live.recommend({user, text, top, std::move(allow), min_score})};
  const bool has_excerpts =
      std::ranges::any_of(list.matches, [](const Match& match) { return !match.text.empty(); });
  return json_line(list, /*is_from_text=*/true, has_excerpts);
}

std::vector<std::string> analyses_as_json(const Model& model, const std::vector<std::string>& texts) {
  const MixLayout layout("", Internals::of(model), Options()[opt::min_share]);
  std::vector<std::string> rows(texts.size());
  for (std::size_t at = 0; at < texts.size(); ++at)
    layout.format(std::to_string(at + 1), model.analyze(texts[at], layout.analysis_options()), rows[at]);
  return rows;
}

}  // namespace

void define_index(nb::module_& module) {
  // An index's locks are taken only without the GIL, since a job that holds one may ask for the GIL.
  const auto without_gil = nb::call_guard<nb::gil_scoped_release>();
  nb::class_<IndexStatus>(module, "IndexStatus")
      .def_ro("posts", &IndexStatus::posts)
      .def_ro("clicks", &IndexStatus::clicks)
      .def_ro("model", &IndexStatus::model);
  nb::class_<Index>(module, "Index")
      .def(nb::init<const Model&>(), without_gil)
      .def("model", &Index::model, without_gil)
      .def("status", &Index::status, without_gil)
      .def("weights", &Index::weights, without_gil)
      .def("fix_blend", fix_blend, without_gil)
      .def("add", add_post_rows, without_gil)
      .def("click", add_click_rows, without_gil)
      .def("remove", &Index::remove, without_gil)
      .def("list_as_json", list_as_json, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
           without_gil);
  module.def("analyses_as_json", analyses_as_json, without_gil);
  module.attr("signals") = names_of(Signal{});
  module.attr("click_rows") = click_rows;
  module.def("update_index", update_index_from)
      .def("set_model", set_index_model)
      .def("learn", learn_weights)
      .def("expire", expire_before)
      .def("recommend", recommend_from<Index>)
      .def("recommend", recommend_from<Model>);
  module.def("other_id_column", [](const std::string& table, const Cells& names, const Request& request) {
    return other_id_column({names, {table}}, request);
  });
  module.def("usual_author_column", usual_author_column);
  module.def("is_index", is_index);
  module.def("stored_model", [](nb::handle host, const Index& live) {
    return run_task(host, [=] { return Internals::model_of(Internals::of(live).store()->model()->topics); });
  });
  module.def("open_index", open_index);
  module.def("save_index", [](nb::handle host, const Index& live, const std::filesystem::path& path) {
    run_task(host, [=] {
      live.save(path);
      return true;
    });
  });
}

}  // namespace adlda
