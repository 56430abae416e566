#include "analysis/analyzer.h"
#include "jobs/mix_file.h"
#include "jobs/training.h"

namespace adlda {

void write_training_mixes(const std::string& path, TrainingSession& session, const Annotations& annotations,
                          FileGuard& guard, Workers workers) {
  const Corpus& corpus = session.corpus();
  const Priors& priors = session.trainer().priors();
  const bool has_categories = any_rank(workers.ranks, annotations.tagger != nullptr);
  const MixLayout layout(path, priors.num_topics(), default_min_share, session.lineage(), has_categories);
  const bool infers_all = family_of(session.settings().algorithm).has_one_topic;
  std::optional<MixFile> file;
  run_on_root(workers.ranks, [&] { file.emplace(path, layout, guard); });

  std::optional<TopicModel> model;
  std::optional<Analyzer> analyzer;
  if (corpus.settings.distinct || infers_all)
    analyzer.emplace(model.emplace(annotations.added_to(session.model())),
                     InferenceSettings{.simd = session.settings().simd});
  std::vector<DocumentCursor> copies(corpus.copies.begin(), corpus.copies.end());
  std::vector<DocumentCursor> originals(corpus.shards.begin(), corpus.shards.end());
  std::vector<NextDocument> shards;
  while (!infers_all && shards.size() < corpus.sharding.num_local())
    shards.push_back(session.trainer().document_topics(shards.size()));

  // The rows get no tags: the corpus no longer has the documents' texts, and only rank 0 has the tagger.
  AnalysisOptions options = layout.analysis_options();
  options.with_category = false;
  const MixPrior prior(priors.alpha, annotations.curation);
  const auto make_row = [&](std::size_t local, std::size_t index, Bytes& row) {
    const DocumentLabel& label = corpus.labels[local][index];
    std::vector<double> counts(priors.num_topics());
    std::vector<Term> terms;
    if (infers_all) {
      terms = originals[local].next();
    } else {
      shards[local](counts);
    }
    if (corpus.is_left_out(local, index)) terms = copies[local].next();

    Analysis analysis;
    if (infers_all || corpus.is_left_out(local, index)) {
      analysis = analyzer->analyze(corpus.lexicon.spelt_out(terms), options);
    } else if (label.known > 0) {
      const TopicMix mix = prior.mix_of(ExpectedCounts::from_dense(counts));
      analysis.topics = mix.largest(options.min_share);
      if (options.with_all_shares) analysis.all_shares = mix.dense();
      analysis.known = label.known;
    }
    analysis.unknown += label.unknown;
    if (!has_categories) categorize_by_name(analysis, annotations.curation);
    layout.format(label.name, analysis, row);
  };
  write_rows(file ? &*file : nullptr, layout, corpus, workers, make_row);
}

}  // namespace adlda
