#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "jobs/evaluation.h"
#include "jobs/trending.h"
#include "model/typical.h"
#include "python/request.h"
#include "tagger/tagger.h"
#include "trends/change.h"
#include "trends/trends_file.h"

namespace adlda {
namespace {

/// Each period's start in seconds, its documents and its shares.
auto periods_of(const Trends& trends) {
  std::vector<std::tuple<std::int64_t, std::int64_t, std::vector<double>>> periods;
  for (const auto& [start, row] : trends.history.timeline.rows()) {
    std::vector<double> shares(row.sums.size());
    for (std::size_t topic = 0; topic < shares.size(); ++topic) shares[topic] = row.share(topic);
    periods.emplace_back(start.time_since_epoch().count(), row.documents, std::move(shares));
  }
  return periods;
}

}  // namespace

void define_results(nb::module_& module) {
  nb::class_<Category>(module, "Category")
      .def_ro("name", &Category::name)
      .def_ro("examples", &Category::num_examples)
      .def_ro("precision", &Category::precision)
      .def_ro("recall", &Category::recall)
      .def_ro("share", &Category::share)
      .def_ro("words", &Category::words);
  nb::class_<Coherence>(module, "Coherence")
      .def_ro("pmi", &Coherence::pmi)
      .def_ro("pmi_median", &Coherence::pmi_median)
      .def_ro("npmi", &Coherence::npmi)
      .def_ro("npmi_median", &Coherence::npmi_median)
      .def_ro("umass", &Coherence::umass);
  nb::class_<Review>(module, "Review")
      .def_ro("duplicates", &Review::duplicates)
      .def_ro("filler", &Review::filler);
  nb::class_<Evaluation>(module, "Evaluation")
      .def_ro("topics", &Evaluation::topics)
      .def_ro("scores", &Evaluation::scores)
      .def_ro("mean", &Evaluation::mean)
      .def_ro("diversity", &Evaluation::diversity)
      .def_ro("perplexity", &Evaluation::perplexity)
      .def_ro("review", &Evaluation::review);
  nb::class_<TopicChange>(module, "TopicChange")
      .def_ro("topic", &TopicChange::topic)
      .def_ro("old_topic", &TopicChange::old_topic)
      .def_ro("distance", &TopicChange::distance)
      .def_ro("share_before", &TopicChange::share_before)
      .def_ro("share_after", &TopicChange::share_after)
      .def_ro("words_before", &TopicChange::words_before)
      .def_ro("words_after", &TopicChange::words_after)
      .def_prop_ro("status", [](const TopicChange& change) { return name_of(change.status); });
  nb::class_<TypicalDocument>(module, "TypicalDocument")
      .def_ro("id", &TypicalDocument::id)
      .def_ro("share", &TypicalDocument::share)
      .def_ro("text", &TypicalDocument::text);
  nb::class_<Burst>(module, "Burst")
      .def_prop_ro("start", [](const Burst& burst) { return burst.period.time_since_epoch().count(); })
      .def_ro("topic", &Burst::topic)
      .def_ro("score", &Burst::score)
      .def_ro("share", &Burst::share)
      .def_ro("usual_share", &Burst::usual_share);
  nb::class_<Story>(module, "Story")
      .def_ro("headline", &Story::headline)
      .def_ro("words", &Story::words)
      .def_ro("examples", &Story::examples);
  nb::class_<Event>(module, "Event")
      .def_ro("burst", &Event::burst)
      .def_ro("story", &Event::story)
      .def_ro("related_bursts", &Event::related_bursts);
  nb::class_<Trends>(module, "Trends")
      .def("periods", periods_of)
      .def("stored",
           [](const Trends& trends) {
             std::string json;
             write_trends(trends, [&](std::string_view piece) { json += piece; });
             return nb::bytes(json.data(), json.size());
           })
      .def_ro("events", &Trends::events)
      .def_ro("names", &Trends::names);
  nb::class_<Match>(module, "Match")
      .def_ro("id", &Match::id)
      .def_ro("score", &Match::score)
      .def_ro("topics", &Match::topics)
      .def_ro("words", &Match::words)
      .def_ro("because", &Match::because)
      .def_ro("is_popular", &Match::is_popular);
  nb::class_<RecommendedList>(module, "RecommendedList")
      .def_ro("query", &RecommendedList::query)
      .def_ro("matches", &RecommendedList::matches);
  nb::class_<TruthResult>(module, "TruthResult")
      .def_ro("by_weight", &TruthResult::by_weight)
      .def_ro("with_clicks", &TruthResult::with_clicks);
  nb::class_<ListQuality>(module, "ListQuality")
      .def_ro("topic_weight", &ListQuality::topic_weight)
      .def_ro("recall", &ListQuality::recall)
      .def_ro("ndcg", &ListQuality::ndcg);
}

}  // namespace adlda
