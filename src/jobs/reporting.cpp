#include "jobs/reporting.h"

#include "jobs/inference.h"
#include "records/record_spool.h"
#include "run/metrics.h"
#include "text/cleaning.h"

namespace adlda {
namespace {

std::vector<ShownCategory> categories_of(const TopicModel& model) {
  std::vector<ShownCategory> shown;
  for (const Category& category :
       model.tagger.empty() ? std::vector<Category>() : Tagger::read(model.tagger).categories)
    shown.push_back({category});
  return shown;
}

/// One pass over a corpus, which may be a pipe, for each topic's typical documents, scores and timeline.
class ReportSurvey {
 public:
  ReportSurvey(const TopicModel& model, Period period, const TypicalDocuments& none, Workers workers)
      : model_(model),
        workers_(workers),
        inferrer_(model, {}),
        typical_(model.num_topics(), none),
        categories_(categories_of(model)),
        timeline_(period, model.num_topics()) {
    for (ShownCategory& shown : categories_) shown.category.share = 0;
  }

  void read(RecordStream& records) {
    records.map(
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

  ReportFacts facts() {
    ReportFacts facts;
    facts.categories = std::move(categories_);
    for (ShownCategory& shown : facts.categories)
      shown.category.share /= static_cast<double>(documents_.size());
    Corpus known{Sharding(1, workers_.ranks), {}, model_.lexicon, {documents_.size()}, {}, {}};
    known.shards.push_back(std::move(documents_));
    facts.scores = score_topics(spelt_out(find_top_words(model_, default_scored_words), model_.lexicon.words),
                                ScoringText(known, workers_));
    facts.typical = std::move(typical_);
    if (!timeline_.rows().empty()) facts.bursts = shown_bursts(facts.timeline.emplace(std::move(timeline_)));
    return facts;
  }

 private:
  static constexpr std::size_t latest_bursts_shown = 4;
  static constexpr std::size_t earlier_bursts_shown = 8;
  static constexpr std::size_t bytes_shown = 420;

  void look_at(const RecordView& record, Tokenizer& tokenizer, Bytes& result) {
    std::vector<Term> terms;
    std::string text(record.text);
    record.for_each_word(tokenizer, [&](std::string_view word, double count) {
      if (const auto id = model_.lexicon.words.find(word)) terms.push_back({*id, count});
      if (record.text.empty() && text.size() <= bytes_shown) text.append(word) += ' ';
    });
    collect(terms);
    put_terms(result, terms);
    const TopicMix mix = inferrer_.of_terms(terms, 0);
    const bool is_dated = record.time() && !inferrer_.is_hidden(record, tokenizer);
    if (is_dated) timeline_.add(*record.time(), mix.shares);
    if (mix.shares.empty()) return;
    const auto largest = std::ranges::max_element(mix.shares);
    put_varint(result, static_cast<std::uint64_t>(largest - mix.shares.begin()));
    put_fixed(result, *largest);
    put_string(result, record.name());
    put_string(result, shortened(without_private(shortened(text, 2 * bytes_shown)), bytes_shown));
    const Tag tag = inferrer_.has_tagger() ? inferrer_.tag(record, tokenizer) : Tag();
    put_varint(result, tag.category.value_or(SIZE_MAX));
    put_fixed(result, tag.confidence);
    if (is_dated) put_fixed(result, start_of(timeline_.period(), *record.time()));
  }

  struct Sighting {
    std::size_t topic;  // The document's largest.
    TypicalDocument document;
    std::size_t category;
    double confidence;
    std::optional<LocalTime> period;
  };

  /// Decodes the rest of what `look_at` wrote, after the terms.
  static Sighting sighting_in(ByteReader& rest, std::vector<Term> terms) {
    return {rest.varint(),
            {rest.fixed<double>(), std::string(rest.string()), std::string(rest.string()), std::move(terms)},
            rest.varint(),
            rest.fixed<double>(),
            rest.done() ? std::nullopt : std::optional(rest.fixed<LocalTime>())};
  }

  void keep(ByteReader result) {
    Record kept;
    kept.counted = result.rest();
    std::vector<Term> terms;
    append_terms(result, terms);
    documents_.add(terms);
    if (result.done()) return;
    Sighting sighting = sighting_in(result, std::move(terms));
    if (sighting.category < categories_.size()) {
      ShownCategory& shown = categories_[sighting.category];
      ++shown.category.share;
      shown.surest.offer(
          {sighting.confidence, sighting.document.id, sighting.document.text, sighting.document.terms});
      shown.least_sure.offer(
          {-sighting.confidence, sighting.document.id, sighting.document.text, sighting.document.terms});
    }
    typical_[sighting.topic].offer(std::move(sighting.document));
    if (sighting.period) dated_.add(kept);
  }

  /// The strongest bursts of the last period, then of the others: at most one per topic, with its documents.
  std::vector<ShownBurst> shown_bursts(const Timeline& timeline) {
    std::vector<ShownBurst> shown;
    const std::vector<Burst> bursts = find_bursts(timeline);
    for (const bool latest : {true, false}) {
      const std::size_t limit = shown.size() + (latest ? latest_bursts_shown : earlier_bursts_shown);
      for (const Burst& burst : bursts) {
        const bool is_shown = std::ranges::any_of(
            shown, [&](const ShownBurst& other) { return other.burst.topic == burst.topic; });
        if (shown.size() < limit && !is_shown && (burst.period == timeline.rows().rbegin()->first) == latest)
          shown.push_back({burst, {}});
      }
    }
    for (Record kept; dated_.next(kept);) {
      ByteReader result(kept.counted);
      std::vector<Term> terms;
      append_terms(result, terms);
      const Sighting sighting = sighting_in(result, std::move(terms));
      for (auto& [burst, documents] : shown) {
        if (burst.topic == sighting.topic && burst.period == sighting.period)
          documents.offer(sighting.document);
      }
    }
    return shown;
  }

  const TopicModel& model_;
  Workers workers_;
  MixInferrer inferrer_;
  Documents documents_;
  std::vector<TypicalDocuments> typical_;
  std::vector<ShownCategory> categories_;
  Timeline timeline_;
  RecordSpool dated_;  // The dated documents, kept until the bursts are known.
};

}  // namespace

ReportFacts survey_corpus(const TopicModel& model, const Input& input, Workers workers, Messages& messages) {
  RecordStream records = RecordStream::open(input, {&model.text}, workers, messages);
  if (records.grouped()) messages.warn("a report shows and scores single records, so they are not pooled");
  ReportSurvey survey(model, input[opt::period], TypicalDocuments(input[opt::listed_documents]), workers);
  survey.read(records);
  return survey.facts();
}

std::string make_report(const TopicModel& model, const std::string& model_path, const Input& input,
                        Workers workers, Messages& messages) {
  if (input.paths.empty() && input.has(opt::time_column))
    throw InputError(fmt::format("{} needs a corpus", opt::time_column), "name one after the model");
  ReportFacts facts = input.paths.empty() ? ReportFacts() : survey_corpus(model, input, workers, messages);
  if (input.paths.empty()) facts.categories = categories_of(model);
  facts.model_path = model_path.empty() ? model_file_name : model_path;
  facts.title = input[opt::title];
  facts.language = input[opt::language];
  std::filesystem::path folder = model_path;
  if (folder.filename() == model_file_name) folder.remove_filename();
  for (const SweepReport& sweep : model_path.empty() ? std::vector<SweepReport>() : read_metrics(folder)) {
    if (sweep.quality)
      facts.curve.push_back(
          {sweep.sweep, sweep.quality->log_likelihood_per_token, sweep.quality->coherence.pmi});
  }
  return report_page(model, facts);
}

}  // namespace adlda
