#include "jobs/tag_scoring.h"

#include <fmt/ranges.h>

#include <set>

#include "base/strings.h"
#include "corpus/record_stream.h"

namespace adlda {
namespace {

constexpr std::size_t max_listed_labels = 5;

struct TaggedCell {
  std::string cell;
  std::optional<std::size_t> category;
  double confidence = 0;

  friend auto fields_of(TaggedCell& tagged) {
    return std::tie(tagged.cell, tagged.category, tagged.confidence);
  }
};

std::string listed_labels(const std::set<std::string>& labels) {
  std::vector<std::string> quoted;
  for (const std::string& label : labels) {
    if (quoted.size() <= max_listed_labels)
      quoted.push_back(quoted.size() < max_listed_labels ? excerpt(label) : "...");
  }
  return fmt::to_string(fmt::join(quoted, ", "));
}

}  // namespace

TagScoring::TagScoring(const TopicModel& model, const Options& options)
    : analyzer_(model),
      tagger_(tagger_of(model)),
      has_given_none_label_(options.has(opt::none_label)),
      column_(tagger_.names(), has_given_none_label_ ? options[opt::none_label] : tagger_.none_label),
      empty_(tagger_.categories.size()) {}

void TagScoring::add(std::string_view cell, std::optional<std::size_t> category, double confidence) {
  if (const std::optional<std::size_t> number = column_.add(cell))
    ++counts_[{*number, category.value_or(tagger_.categories.size()), empty_.band_of(confidence)}];
}

void TagScoring::tag_and_add(const RecordView& record) {
  if (record.label.empty()) return;
  const Tag tag = analyzer_.with_tokens(record.text, record.counted_words(),
                                        [&](const TokenizedText& text) { return analyzer_.tag(text); });
  add(record.label, tag.category, tag.confidence);
}

ConfusionMatrix TagScoring::finish(Messages& messages) const {
  const std::vector<Labels> meanings = column_.resolve(messages);
  const std::vector<std::string> names = tagger_.names();
  ConfusionMatrix tally = empty_;
  std::set<std::string> foreign;
  bool has_own = false;
  for (const auto& [key, documents] : counts_) {
    const auto [cell, found, band] = key;
    if (meanings[cell].is_missing()) continue;
    std::vector<std::size_t> truths;
    for (const std::string& label : meanings[cell].categories) {
      const auto name = std::ranges::find(names, label);
      if (name == names.end()) foreign.insert(label);
      if (name != names.end()) truths.push_back(static_cast<std::size_t>(name - names.begin()));
    }
    has_own |= !truths.empty();
    tally.add(truths, found, band, documents);
  }
  if (tally.size() == 0) throw InputError("no row has a label", fmt::format("check {}", opt::label_column));
  if (foreign.empty()) return tally;
  const std::string cause = fmt::format("the model has no category {}", listed_labels(foreign));
  if (!has_own || has_given_none_label_)
    throw InputError(cause, fmt::format("write each label as one of {}, or as the {}",
                                        listed_labels({names.begin(), names.end()}), opt::none_label));
  messages.warn(fmt::format("{}, so such a label counts as none; {} names the label that means that", cause,
                            opt::none_label));
  return tally;
}

ConfusionMatrix evaluate_tags(const TopicModel& model, const Input& input, Workers workers,
                              Messages& messages) {
  run_on_all_ranks(workers.ranks, [&] { tagger_of(model); });
  TagScoring scoring(model, input);
  RecordStream::open(input, model.text, workers, messages)
      .map(
          sizeof(TaggedCell),
          [&](const RecordView& record, Tokenizer& tokenizer) -> TaggedCell {
            if (record.label.empty() || record.label == "\n") return {};
            const Tag tag = scoring.analyzer().tag(record.tokenize(tokenizer));
            return {std::string(record.label), tag.category, tag.confidence};
          },
          [&](std::span<const TaggedCell> results) {
            for (const auto& [cell, category, confidence] : results) {
              if (!cell.empty()) scoring.add(cell, category, confidence);
            }
          });
  ConfusionMatrix tally(model.tagger->categories.size());
  run_on_root(workers.ranks, [&] { tally = scoring.finish(messages); });
  return tally;
}

}  // namespace adlda
