#include "jobs/inference.h"
#include "jobs/mix_file.h"
#include "jobs/training.h"

namespace adlda {
namespace {

/// Reads a shard's documents in order, one block in memory at a time.
class DocumentCursor {
 public:
  explicit DocumentCursor(const Documents& documents) : documents_(documents) {}

  std::vector<Term> next() {
    if (rest_.done()) rest_ = ByteReader(block_ = documents_.block(next_block_++));
    std::vector<Term> terms;
    append_terms(rest_, terms);
    return terms;
  }

 private:
  const Documents& documents_;
  std::size_t next_block_ = 0;
  Bytes block_;
  ByteReader rest_{std::string_view()};
};

}  // namespace

void write_training_mixes(const std::string& path, TrainingSession& session, const Annotations& annotations,
                          FileGuard& guard, Workers workers) {
  const Corpus& corpus = session.corpus();
  const Priors& priors = session.trainer().priors();
  const MixLayout layout(path, priors.num_topics(), Options()[opt::min_share], session.lineage(),
                         annotations.curation, session.settings().tagging || annotations.tagger);
  const bool infers_all = family_of(session.settings().algorithm).has_one_topic;
  std::optional<MixFile> file;
  run_on_root(workers.ranks, [&] { file.emplace(path, layout, guard); });

  std::optional<TopicModel> model;
  std::optional<MixInferrer> inferrer;
  std::optional<WordMap> model_ids;
  if (corpus.settings.distinct || infers_all) {
    Options options;
    options.set(opt::simd, session.settings().simd);
    inferrer.emplace(model.emplace(annotations.added_to(session.model())), options);
    model_ids.emplace(corpus.lexicon.words, model->lexicon.words);
  }
  std::vector<DocumentCursor> copies(corpus.copies.begin(), corpus.copies.end());
  std::vector<DocumentCursor> originals(corpus.shards.begin(), corpus.shards.end());
  std::vector<NextDocument> shards;
  while (!infers_all && shards.size() < corpus.sharding.num_local())
    shards.push_back(session.trainer().document_topics(shards.size()));

  write_rows(file ? &*file : nullptr, layout, corpus, workers.ranks,
             [&](std::size_t local, std::size_t index, Bytes& row) {
               const DocumentLabel& label = corpus.labels[local][index];
               TopicMix mix{label.known, label.unknown, std::vector<double>(priors.num_topics())};
               std::vector<Term> terms;
               if (infers_all) {
                 terms = originals[local].next();
               } else {
                 shards[local](mix.shares);
                 counts_to_shares(mix.shares, priors);
                 annotations.curation.apply(mix.shares);
                 if (mix.known == 0) mix.shares.clear();
               }
               if (corpus.is_left_out(local, index)) terms = copies[local].next();
               if (infers_all || corpus.is_left_out(local, index)) {
                 const double pruned = model_ids->translate(terms);
                 mix = inferrer->of_terms(terms, label.unknown + pruned);
               }
               layout.format(label.name, mix, row);
             });
}

}  // namespace adlda
