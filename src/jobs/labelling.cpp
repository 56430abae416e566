#include "jobs/labelling.h"

#include "base/strings.h"
#include "records/label_cell.h"
#include "run/memory_check.h"
#include "train/seeds.h"

namespace adlda {
namespace {

/// Most corpora have no marks, so only this much of one is sampled in case some come later.
constexpr std::size_t max_bytes_before_marks = 2 << 20;

std::vector<SeededCategory> seeded_categories(const Curation& curation) {
  std::vector<SeededCategory> seeds;
  for (const auto& [topic, curated] : curation.topics) {
    if (!curated.seeds.empty()) seeds.push_back({curated.name, curated.seeds});
  }
  return seeds;
}

/// A tagger has seeds of its own if it was given them after the topics were trained.
std::vector<SeededCategory> seeded_categories(const TopicModel& model) {
  std::vector<SeededCategory> seeds;
  for (std::size_t at = 0; model.tagger && at < model.tagger->seeds.size(); ++at) {
    if (!model.tagger->seeds[at].empty())
      seeds.push_back({model.tagger->categories[at].name, model.tagger->seeds[at]});
  }
  return seeds.empty() ? seeded_categories(model.curation) : seeds;
}

TaggerBrief brief_of(const Labelling::Setup& setup) {
  const Tagger* const tagger = setup.model != nullptr ? setup.model->tagger.get() : nullptr;
  TaggerBrief brief{.seeds = seeded_categories(setup.seeds),
                    .is_exhaustive = setup.rules.is_exhaustive,
                    .none_label = setup.rules.none_label,
                    .label_type = setup.labels.type,
                    .earlier = setup.keeps_labels ? tagger : nullptr};
  if (brief.seeds.empty() && setup.model != nullptr) brief.seeds = seeded_categories(*setup.model);
  if (brief.none_label.empty() && tagger != nullptr && !brief.is_exhaustive)
    brief.none_label = tagger->none_label;
  if (brief.earlier != nullptr && brief.label_type == LabelType::text)
    brief.label_type = brief.earlier->label_type;
  return brief;
}

std::vector<std::string> known_categories(const TaggerBrief& brief) {
  std::vector<std::string> known =
      brief.earlier != nullptr ? brief.earlier->names() : std::vector<std::string>();
  for (const SeededCategory& seeded : brief.seeds) known.push_back(seeded.name);
  return known;
}

}  // namespace

Labelling::Labelling(const Setup& setup)
    : rules_(setup.rules),
      labels_(setup.labels),
      has_new_seeds_(!setup.seeds.topics.empty()),
      brief_(brief_of(setup)),
      sample_(known_categories(brief_), brief_.none_label, !brief_.seeds.empty()),
      is_asked_(has_new_seeds_ || !labels_.cells.empty() || !rules_.label_column.empty() ||
                rules_.is_exhaustive || !rules_.none_label.empty() || !setup.keeps_labels) {}

bool Labelling::offer(const RecordView& record) {
  const std::size_t index = record.document;
  num_records_ = index + 1;
  if (!labels_.cells.empty() && index == labels_.cells.size())
    throw InputError(fmt::format("there are {} labels, but more documents", index),
                     "give each document a label, which may be empty");
  const std::string given =
      labels_.cells.empty() ? "" : read_label_cell(labels_.cells[index], {"the labels", index + 1});
  const std::string_view cell = labels_.cells.empty() ? record.label : given;
  has_cells_ |= !cell.empty();
  if (!is_asked_ && !has_cells_) {
    if (bytes_before_marks_ > max_bytes_before_marks) return false;
    bytes_before_marks_ += record.text.size() + record.counted.size() + 1;
  }
  sample_.offer(record, cell);
  return true;
}

bool Labelling::resolve(bool is_resumed, Messages& messages) {
  if (num_records_ < labels_.cells.size())
    throw InputError(fmt::format("there are {} labels, but {} documents", labels_.cells.size(), num_records_),
                     "give each document a label, which may be empty");
  if (!rules_.label_column.empty() && !has_cells_ && !is_resumed)
    throw InputError(
        fmt::format("no row has a label, since there is no column {}", excerpt(rules_.label_column)),
        fmt::format("check {}; a prepared corpus holds no labels", opt::label_column));
  if (!is_asked_ && !has_cells_) return false;
  try {
    texts_ = std::move(sample_).resolve(messages);
  } catch (const InputError& error) {
    if (is_asked_) throw;
    messages.warn(fmt::format("no categories are learned from fastText's marks, since {}", error.what()));
    return false;
  }
  texts_.num_rows = num_records_;

  const bool has_none_rows =
      std::ranges::any_of(texts_.labelled, [](const LabelledText& text) { return text.categories.empty(); });
  if (rules_.is_exhaustive && has_none_rows)
    throw InputError(fmt::format("{} says that every document has a category, but some are labelled {}",
                                 opt::exhaustive, excerpt(brief_.none_label)),
                     "leave it out");
  if (!rules_.none_label.empty() && !has_none_rows)
    messages.warn(
        fmt::format("no row has the label {}, which {} names", excerpt(rules_.none_label), opt::none_label));
  if (brief_.earlier != nullptr)
    brief_.is_exhaustive |= brief_.earlier->was_told_exhaustive && !has_none_rows;
  if (!texts_.categories.empty()) return true;
  // An update that brings no labels keeps the tagger that it has.
  if (brief_.earlier != nullptr)
    return has_none_rows || has_new_seeds_ || (rules_.is_exhaustive && !brief_.earlier->is_exhaustive);
  if (!brief_.seeds.empty()) return is_asked_;
  if (!rules_.label_column.empty())
    throw InputError(fmt::format("no row has a label in a column {}", excerpt(rules_.label_column)),
                     fmt::format("check {}", opt::label_column));
  if (is_asked_)
    throw InputError(rules_.is_exhaustive
                         ? fmt::format("{} has no effect without categories", opt::exhaustive)
                         : "no document has a category",
                     fmt::format("add {} or {}", opt::label_column, opt::seeds));
  return false;
}

std::shared_ptr<const Tagger> Labelling::fit(const TopicModel& model, const Curation& seeds,
                                             std::optional<Simd> simd, Workers workers, Messages& messages) {
  if (has_new_seeds_) brief_.seeds = seeded_categories(seeds);
  // The tagger starts from each text's largest topic. Taking those from CVB0 costs it about 0.02 in F1.
  const Analyzer analyzer(
      model, {.prefers_gibbs = true, .schedule = schedule_of(quick_inference_sweeps), .simd = simd});
  return fit_tagger(texts_, brief_, analyzer, workers.threads, workers.stop, messages);
}

Vocabulary still_hidden(const Vocabulary& hidden, const Tagger& tagger, Messages& messages) {
  Vocabulary kept;
  for (std::size_t at = 0; at < hidden.size(); ++at) {
    const std::string_view name = hidden[word_at(at)];
    const auto same = std::ranges::find(tagger.categories, plain_label(name),
                                        [](const Category& each) { return plain_label(each.name); });
    if (same != tagger.categories.end()) {
      kept.add(same->name);
    } else {
      messages.warn(
          fmt::format("the hidden category {} is gone, so its posts are no longer left out", excerpt(name)));
    }
  }
  return kept;
}

TopicModel label_model(TopicModel model, const Input& input, std::optional<Curation> seeds,
                       const GivenLabels& labels, Workers workers, Messages& messages) {
  if (input.has(opt::seeds))
    seeds = read_seeds(input[opt::seeds], input[opt::list_encoding], *input.guard, workers.ranks);
  Curation spelt;
  if (seeds) adopt_seeds(*seeds, model.text.tokenizer, model.lexicon.words, spelt, messages);

  RecordStream records(open_source(input, {&model.text}, workers.ranks, messages).source, workers, &messages);
  Labelling labelling({TaggingRules::of(input), spelt, labels, &model, false});
  records.for_each_batch(sizeof(RecordView), [&](std::span<const RecordView> batch) {
    for (const RecordView& record : batch) labelling.offer(record);
  });
  labelling.resolve(false, messages);
  check_memory({labelling.memory_needed(workers.threads.size()), "labelling",
                fmt::format("use fewer labels, or lower {}", opt::threads)},
               workers.ranks, messages);
  std::shared_ptr<const Tagger> tagger = labelling.fit(model, spelt, std::nullopt, workers, messages);
  stop_if_requested(workers, "while learning the categories");
  model.hidden_categories = still_hidden(model.hidden_categories, *tagger, messages);
  model.tagger = std::move(tagger);
  return model;
}

}  // namespace adlda
