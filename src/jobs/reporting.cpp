#include "jobs/reporting.h"

#include "analysis/analyzer.h"
#include "jobs/trending.h"
#include "run/metrics.h"

namespace adlda {
namespace {

std::vector<ShownCategory> categories_of(const TopicModel& model) {
  std::vector<ShownCategory> shown;
  for (const Category& category : model.tagger ? model.tagger->categories : std::vector<Category>())
    shown.push_back({category});
  return shown;
}

/// What a report needs of one record.
struct SurveyedRecord {
  TypicalDocument document{};  // Without a known word it has no terms, and nothing else either.
  std::size_t topic = 0;       // Its largest, whose share the document has.
  std::optional<std::size_t> category;
  double confidence = 0;
  std::optional<CountedPost> dated;

  friend auto fields_of(SurveyedRecord& record) {
    auto& [document, topic, category, confidence, dated] = record;
    return std::tie(document, topic, category, confidence, dated);
  }
};

/// One pass over a corpus, which may be a pipe, for each topic's typical documents, scores and timeline.
class ReportSurvey {
 public:
  ReportSurvey(const TopicModel& model, const Input& input, Workers workers)
      : model_(model),
        workers_(workers),
        analyzer_(model),
        typical_(model.num_topics(), TypicalDocuments(input[opt::listed_documents])),
        categories_(categories_of(model)),
        trend_builder_(model, input[opt::period], input[opt::time_zone]) {
    for (ShownCategory& shown : categories_) shown.category.share = 0;
  }

  void read(RecordStream& records) {
    constexpr std::size_t result_bytes = 3000;
    records.map(result_bytes, std::bind_front(&ReportSurvey::survey, this),
                [&](std::span<SurveyedRecord> results) {
                  for (SurveyedRecord& result : results) keep(std::move(result));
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
    History history = std::move(trend_builder_).finish(0, analyzer_.prior(), workers_.threads);
    if (!history.timeline.rows().empty()) contents.trends.emplace(std::move(history), model_);
    return contents;
  }

 private:
  SurveyedRecord survey(const RecordView& record, Tokenizer& tokenizer) {
    const TokenizedText text = record.tokenize(tokenizer);
    std::vector<Term> terms = analyzer_.bag_of_words(text).known;
    const TopicMix mix = analyzer_.mix(terms);
    const Tag tag = model_.tagger ? analyzer_.tag(text) : Tag();
    SurveyedRecord result;
    if (record.time<LocalTime>() && !analyzer_.is_hidden(tag))
      result.dated = count_record(trend_builder_, record, terms, mix);
    if (mix.empty()) return result;
    const TopicShare largest = mix.largest();
    result.document = {largest.share, record.name(), quotation_of(record.text_or_words(quoted_bytes)),
                       std::move(terms)};
    result.topic = largest.topic;
    result.category = tag.category;
    result.confidence = tag.confidence;
    return result;
  }

  void keep(SurveyedRecord record) {
    TypicalDocument& document = record.document;
    documents_.add(document.terms);
    if (record.dated) trend_builder_.add(*record.dated);
    if (document.terms.empty()) return;
    typical_[record.topic].offer(document);
    if (!record.category) return;
    ShownCategory& shown = categories_[*record.category];
    ++shown.category.share;
    document.share = record.confidence;
    shown.surest.offer(document);
    document.share = -record.confidence;
    shown.least_sure.offer(document);
  }

  const TopicModel& model_;
  Workers workers_;
  Analyzer analyzer_;
  Documents documents_;
  std::vector<TypicalDocuments> typical_;
  std::vector<ShownCategory> categories_;
  TrendBuilder trend_builder_;
};

}  // namespace

ReportContents survey_corpus(const TopicModel& model, const Input& input, Workers workers,
                             Messages& messages) {
  RecordStream records = RecordStream::open(on_local_clock(input), model.text, workers, messages);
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
