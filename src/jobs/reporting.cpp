#include "jobs/reporting.h"

#include "base/extensions.h"
#include "jobs/inference.h"
#include "model/model_file.h"
#include "report/report.h"
#include "run/metrics.h"

namespace adlda {
namespace {

/// One pass over a corpus, which may be a pipe, for each topic's typical documents and its scores.
class ReportSurvey {
 public:
  ReportSurvey(const TopicModel& model, Workers workers)
      : model_(model), workers_(workers), inferrer_(model, {}), typical_(model.num_topics()) {}

  void read(RecordStream& records) {
    std::vector<Tokenizer> tokenizers = records.make_tokenizers();
    records.map(
        1,
        [&](const RecordView& record, std::size_t worker, Bytes& result) {
          look_at(record, tokenizers[worker], result);
        },
        [&](std::span<const std::string_view> results) {
          for (const std::string_view result : results) keep(ByteReader(result));
        });
    if (std::ranges::all_of(typical_, &std::vector<TypicalDocument>::empty)) {
      throw InputError("the model knows no word of the corpus", "give text like the training text, or none");
    }
  }

  void add_to(ReportFacts& facts) {
    Corpus known{Sharding(1, workers_.ranks), {}, model_.lexicon, {documents_.size()}, {}, {}};
    known.shards.push_back(std::move(documents_));
    facts.scores = score_topics(spelt_out(find_top_words(model_, default_scored_words), model_.lexicon.words),
                                ScoringText(known, workers_));
    facts.typical = std::move(typical_);
  }

 private:
  static constexpr std::size_t documents_shown = 4;
  static constexpr std::size_t bytes_shown = 420;

  void look_at(const RecordView& record, Tokenizer& tokenizer, Bytes& result) const {
    std::vector<Term> terms;
    std::string text(record.text);
    record.for_each_word(tokenizer, [&](std::string_view word, double count) {
      if (const auto id = model_.lexicon.words.find(word)) terms.push_back({*id, count});
      if (record.text.empty() && text.size() <= bytes_shown) text.append(word) += ' ';
    });
    collect(terms);
    put_terms(result, terms);
    const TopicMix mix = inferrer_.of_terms(terms, 0);
    if (mix.shares.empty()) return;
    const auto largest = std::ranges::max_element(mix.shares);
    put_varint(result, static_cast<std::uint64_t>(largest - mix.shares.begin()));
    put_fixed(result, *largest);
    put_string(result, record.name());
    put_string(result, shortened(text, bytes_shown));
  }

  void keep(ByteReader result) {
    terms_.clear();
    append_terms(result, terms_);
    documents_.add(terms_);
    if (result.done()) return;
    std::vector<TypicalDocument>& best = typical_[result.varint()];
    const auto share = result.fixed<double>();
    if (best.size() == documents_shown && share <= best.back().share) return;
    TypicalDocument document{share, std::string(result.string()), std::string(result.string())};
    if (std::ranges::count(best, document.text, &TypicalDocument::text) > 0) return;  // A repost.
    best.insert(std::ranges::upper_bound(best, share, std::greater{}, &TypicalDocument::share),
                std::move(document));
    best.resize(std::min(best.size(), documents_shown));
  }

  const TopicModel& model_;
  Workers workers_;
  MixInferrer inferrer_;
  std::vector<Term> terms_;
  Documents documents_;
  std::vector<std::vector<TypicalDocument>> typical_;
};

}  // namespace

void write_report(const std::string& model_path, const ReadOptions& read, const std::string& out,
                  Workers workers, Messages& messages) {
  const TopicModel model = load_model(model_path);
  AtomicFile file(out);
  warn_if_misnamed(out, "an HTML page", {".html", ".htm"}, messages);
  ReportFacts facts;
  std::filesystem::path folder = model_path;
  if (folder.filename() == model_file_name) folder.remove_filename();
  for (const SweepReport& sweep : read_metrics(folder)) {
    if (sweep.quality)
      facts.curve.push_back(
          {sweep.sweep, sweep.quality->log_likelihood_per_token, sweep.quality->coherence.pmi});
  }
  if (!read.paths.empty()) {
    RecordStream records(read, {}, &model.text, workers, messages);
    if (records.grouped()) messages.warn("a report shows and scores single records, so they are not pooled");
    ReportSurvey survey(model, workers);
    survey.read(records);
    survey.add_to(facts);
  }
  file.write(report_page(model, facts));
  file.commit();
}

}  // namespace adlda
