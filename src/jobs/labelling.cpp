#include "jobs/labelling.h"

#include "base/hash.h"
#include "base/white_space.h"
#include "categories/tagger_fitting.h"
#include "corpus/record_stream.h"

namespace adlda {

Labelling::Labelling(const Input& input, const RunSettings& settings,
                     std::shared_ptr<const std::vector<std::string>> columns)
    : texts_(!settings.seeds.topics.empty()),
      columns_(std::move(columns)),
      expects_labels_(!settings.seeds.topics.empty() || input.has(opt::label_column)) {}

void Labelling::offer(const Record& record) {
  expects_labels_ |= !record.label.empty();
  if (!expects_labels_) return;
  const RecordView view = RecordView::of(record, columns_.get());
  texts_.offer(view.labels(), hash_bytes(trim(record.text), hash_bytes(record.counted)),
               [&] { return SampledText(view.text, view.counted_words()); });
}

std::optional<TaggingRules> Labelling::resolve_rules(const Options& options, const RunSettings& settings,
                                                     const TopicModel* earlier, Communicator& ranks,
                                                     Messages& messages) const {
  const Tagger* const earlier_tagger = earlier != nullptr ? earlier->tagger.get() : nullptr;
  std::vector<std::string> known;
  for (const auto& [topic, seeded] : settings.seeds.topics) known.push_back(seeded.name);
  if (earlier_tagger != nullptr) {
    for (const Category& category : earlier_tagger->categories) known.push_back(category.name);
  }
  const bool has_labels = !texts_.labelled().empty();
  run_on_root(ranks, [&] {
    if (options.has(opt::label_column) && !has_labels && known.empty())
      throw InputError(fmt::format("no row has a label in a column {}", excerpt(options[opt::label_column])),
                       fmt::format("check {}; a prepared corpus holds no labels", opt::label_column));
    if (options[opt::exhaustive] && !has_labels && known.empty())
      throw InputError(fmt::format("{} has no effect without categories", opt::exhaustive),
                       fmt::format("add {} or {}", opt::label_column, opt::seeds));
    texts_.check_labels(known, messages);
  });
  if (!any_rank(ranks, has_labels || !settings.seeds.topics.empty()) || !settings.tagging)
    return std::nullopt;
  return TaggingRules{
      settings.tagging->label_column,
      settings.tagging->is_exhaustive || (earlier_tagger != nullptr && earlier_tagger->is_exhaustive)};
}

std::shared_ptr<const Tagger> Labelling::fit(const TopicModel& model, const RunSettings& settings,
                                             Workers workers, Messages& messages) const {
  // The tagger starts from each text's largest topic. Taking those from CVB0 costs it about 0.02 in F1.
  const Analyzer analyzer(
      model, {.prefers_gibbs = true, .schedule = schedule_of(quick_inference_sweeps), .simd = settings.simd});
  return fit_tagger(texts_, analyzer, settings.tagging->is_exhaustive, workers.threads, workers.stop,
                    messages);
}

}  // namespace adlda
