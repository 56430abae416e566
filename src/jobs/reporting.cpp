#include "jobs/reporting.h"

#include "jobs/trending.h"
#include "run/metrics.h"
#include "trends/trend_builder.h"

namespace adlda {
namespace {

std::vector<ShownCategory> categories_of(const TopicModel& model) {
  std::vector<ShownCategory> shown;
  for (const Category& category : model.tagger ? model.tagger->categories : std::vector<Category>())
    shown.push_back({category});
  return shown;
}

/// One pass over a corpus, which may be a pipe, for each topic's typical documents, scores and timeline.
class ReportSurvey {
 public:
  ReportSurvey(const TopicModel& model, const Input& input, Workers workers)
      : model_(model),
        workers_(workers),
        inferrer_(model, {}),
        typical_(model.num_topics(), TypicalDocuments(input[opt::listed_documents])),
        categories_(categories_of(model)),
        trend_builder_(model, input) {
    for (ShownCategory& shown : categories_) shown.category.share = 0;
  }

  void read(RecordStream& records) {
    records.map_bytes(
        1,
        [&](const RecordView& record, Tokenizer& tokenizer, Bytes& result) {
          look_at(record, tokenizer, result);
        },
        [&](std::span<const std::string_view> results) {
          for (const std::string_view result : results) keep(ByteReader(result));
        });
    if (std::ranges::all_of(typical_,
                            [](const TypicalDocuments& documents) { return documents.best().empty(); })) {
      throw InputError("the model knows no word of the corpus", "give text like the training text, or none");
    }
  }

  ReportContents contents() {
    ReportContents contents;
    contents.categories = std::move(categories_);
    for (ShownCategory& shown : contents.categories)
      shown.category.share /= static_cast<double>(documents_.size());
    Corpus known{Sharding(1, workers_.ranks), {}, model_.lexicon, {documents_.size()}, {}, {}};
    known.shards.push_back(std::move(documents_));
    contents.scores = score_topics(spelt_out(find_top_words(model_, default_words), model_.lexicon.words),
                                   ScoringText(known, workers_));
    contents.typical = std::move(typical_);
    History history = trend_builder_.finish(0, workers_.ranks);
    if (!history.timeline.rows().empty()) contents.trends.emplace(std::move(history), model_);
    return contents;
  }

 private:
  void look_at(const RecordView& record, Tokenizer& tokenizer, Bytes& result) {
    std::vector<Term> terms;
    record.for_each_word(tokenizer, [&](std::string_view word, double count) {
      if (const auto id = model_.lexicon.words.find(word)) terms.push_back({*id, count});
    });
    collect(terms);
    put_terms(result, terms);
    const TopicMix mix = inferrer_.of_terms(terms, 0);
    Bytes note;
    if (record.time() && !inferrer_.is_hidden(record, tokenizer))
      trend_builder_.see(record, terms, mix.shares, note);
    put_string(result, note);
    if (mix.shares.empty()) return;
    const auto largest = std::ranges::max_element(mix.shares);
    put_varint(result, static_cast<std::uint64_t>(largest - mix.shares.begin()));
    put_fixed(result, *largest);
    put_string(result, record.name());
    put_string(result, quotation_of(record));
    const Tag tag = inferrer_.has_tagger() ? inferrer_.tag(record, tokenizer) : Tag();
    put_varint(result, tag.category.value_or(SIZE_MAX));
    put_fixed(result, tag.confidence);
  }

  void keep(ByteReader in) {
    std::vector<Term> terms;
    append_terms(in, terms);
    documents_.add(terms);
    if (const std::string_view note = in.string(); !note.empty()) trend_builder_.keep(note);
    if (in.done()) return;
    const std::size_t topic = in.varint();
    TypicalDocument document{in.fixed<double>(), std::string(in.string()), std::string(in.string()),
                             std::move(terms)};
    typical_[topic].offer(document);
    const std::size_t category = in.varint();
    if (category >= categories_.size()) return;
    ShownCategory& shown = categories_[category];
    ++shown.category.share;
    document.share = in.fixed<double>();
    shown.surest.offer(document);
    document.share *= -1;
    shown.least_sure.offer(document);
  }

  const TopicModel& model_;
  Workers workers_;
  MixInferrer inferrer_;
  Documents documents_;
  std::vector<TypicalDocuments> typical_;
  std::vector<ShownCategory> categories_;
  TrendBuilder trend_builder_;
};

}  // namespace

ReportContents survey_corpus(const TopicModel& model, const Input& input, Workers workers,
                             Messages& messages) {
  Input by_periods = input;
  by_periods.clock = Clock::local;
  RecordStream records = RecordStream::open(by_periods, model.text, workers, messages);
  if (records.grouped()) messages.warn("a report shows and scores single records, so they are not pooled");
  ReportSurvey survey(model, input, workers);
  survey.read(records);
  return survey.contents();
}

std::string make_report(const TopicModel& model, const std::string& model_path, const Input& input,
                        Workers workers, Messages& messages) {
  if (input.paths.empty() && input.has(opt::time_column))
    throw InputError(fmt::format("{} needs a corpus", opt::time_column), "name one after the model");
  if (input.has(opt::shown_trends) && input.has(opt::time_column))
    throw InputError(fmt::format("{} and {} each give a timeline", opt::shown_trends, opt::time_column),
                     "leave one out");
  std::optional<History> history = earlier_history(model, input, opt::shown_trends);
  ReportContents contents =
      input.paths.empty() ? ReportContents() : survey_corpus(model, input, workers, messages);
  if (input.paths.empty()) contents.categories = categories_of(model);
  if (history) contents.trends.emplace(std::move(*history), model);
  contents.model_path = model_path.empty() ? model_file_name : model_path;
  contents.title = input[opt::title];
  contents.language = input[opt::language];
  std::filesystem::path folder = model_path;
  if (folder.filename() == model_file_name) folder.remove_filename();
  for (const SweepReport& sweep : model_path.empty() ? std::vector<SweepReport>() : read_metrics(folder)) {
    if (sweep.quality)
      contents.curve.push_back(
          {sweep.sweep, sweep.quality->log_likelihood_per_token, sweep.quality->coherence.pmi});
  }
  return report_page(model, contents);
}

}  // namespace adlda
