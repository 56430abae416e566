#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <boost/container/vector.hpp>

#include "jobs/inference.h"
#include "python/jobs.h"
#include "python/matrix.h"

namespace adlda {
namespace {

/// Passes each document of the request to the model's Analyzer, and the results to `keep`, in order.
void analyze_each(const Model& model, const Request& request, const AnalysisOptions& options, Workers workers,
                  Messages& messages, const std::function<void(std::span<Analysis>)>& keep) {
  const Analyzer& analyzer = Internals::analyzer(model);
  RecordStream records(open_source(request, {&analyzer.model().text}, workers.ranks, messages).source,
                       workers, &messages);
  const std::size_t result_bytes = sizeof(Analysis) + model.num_topics() * sizeof(double);
  records.for_each_batch(result_bytes, [&](std::span<const RecordView> batch) {
    std::vector<Analysis> analyses(batch.size());
    const auto bad = for_each_until_bad(workers.threads, batch.size(), [&](std::size_t index, std::size_t) {
      analyses[index] = analyzer.analyze(batch[index].text, batch[index].counted_words(), options);
    });
    if (bad) throw error_in_document(batch[bad->index].name(), InputError(bad->message));
    keep(analyses);
  });
}

/// Calls `keep` with each result of a batch.
auto one_by_one(std::function<void(Analysis&)> keep) {
  return [keep = std::move(keep)](std::span<Analysis> batch) { std::ranges::for_each(batch, keep); };
}

/// A row of shares for each document. One with no known word has the prior's.
Matrix transform(nb::handle host, const Request& given, const Model& model, std::size_t expected_rows) {
  const auto work = [=](const Request& request, Workers workers, Call& call) {
    constexpr std::int64_t tolerated_unknown = 200;  // One odd post sent to a service deserves no warning.
    const AnalysisOptions options{
        .with_tokens = false, .with_topics = false, .with_category = false, .with_all_shares = true};
    const std::vector<double> prior = Internals::analyzer(model).prior_shares();
    boost::container::vector<double> cells;
    cells.reserve(expected_rows * model.num_topics());
    TokenTally tally;
    analyze_each(model, request, options, workers, call, [&](std::span<Analysis> batch) {
      // The threads are the first to touch the new rows, since fresh pages cost one thread more than
      // inference costs many.
      const std::size_t before = cells.size();
      cells.resize(before + batch.size() * prior.size(), boost::container::default_init);
      for_each_in_runs(workers.threads, batch.size(), [&](std::size_t row, std::size_t) {
        const std::vector<double> shares = std::move(batch[row].all_shares);
        std::ranges::copy(shares.empty() ? prior : shares, cells.data() + before + row * prior.size());
      });
      for (const Analysis& found : batch) tally.add({found.known, found.unknown});
    });
    tally.warn_if_mostly_unknown(Internals::of(model), tolerated_unknown, call);
    return cells;
  };
  return to_matrix(run_job(host, given, work), model.num_topics());
}

/// For each document, each category's probability and then the number of its own, which is -1 for none.
Matrix tag(nb::handle host, const Request& given, const Model& model) {
  const std::vector<Category>& categories = tagger_of(Internals::of(model)).categories;
  const auto work = [model, &categories](const Request& request, Workers workers, Call& call) {
    std::vector<double> cells;
    analyze_each(
        model, request, {.with_tokens = false, .with_topics = false, .with_reasons = false}, workers, call,
        one_by_one([&](const Analysis& found) {
          cells.insert(cells.end(), found.probabilities.begin(), found.probabilities.end());
          const auto own = std::ranges::find_if(
              categories, [&](const Category& each) { return each.name == found.category; });
          cells.push_back(own == categories.end() ? -1 : static_cast<double>(own - categories.begin()));
        }));
    return cells;
  };
  return to_matrix(run_job(host, given, work), categories.size() + 1);
}

/// For each document: its category, the confidence, the likeliest categories and the words that speak for it.
auto explain(nb::handle host, const Request& given, const Model& model) {
  using Likeliest = std::vector<std::pair<std::string, double>>;
  return run_job(host, given, [=](const Request& request, Workers workers, Call& call) {
    std::vector<std::tuple<std::optional<std::string>, double, Likeliest, std::vector<std::string>>> rows;
    analyze_each(model, request, {.with_tokens = false, .with_topics = false}, workers, call,
                 one_by_one([&](Analysis& found) {
                   Likeliest likeliest;
                   for (auto& [name, probability] : found.categories)
                     likeliest.emplace_back(std::move(name), probability);
                   rows.emplace_back(std::move(found.category), found.confidence, std::move(likeliest),
                                     std::move(found.category_words));
                 }));
    return rows;
  });
}

auto tokenize(nb::handle host, const Request& given, const Model& model) {
  return run_job(host, given, [=](const Request& request, Workers workers, Call& call) {
    std::vector<std::vector<std::string>> documents;
    analyze_each(model, request, {.with_topics = false, .with_category = false}, workers, call,
                 one_by_one([&](Analysis& found) { documents.push_back(std::move(found.tokens)); }));
    return documents;
  });
}

}  // namespace

void define_analysis(nb::module_& module) {
  module.def("transform", transform).def("tag", tag).def("explain", explain).def("tokenize", tokenize);
}

}  // namespace adlda
