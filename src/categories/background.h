#pragma once

#include "model/topic_model.h"
#include "tagger/tagger.h"

// A tagger learns what is in no category from unlabelled posts. Where it is given hardly any, as with a sheet
// of nothing but new labels, made-up ones stand in for them. They are dealt out from the totals that an
// earlier tagger has kept, or else drawn from the topic model.
namespace adlda {

/// Returns the totals of the unlabelled examples, grouped by their tags and topics. A group that is too small
/// to hide its posts in joins others, or is left out.
std::vector<GroupTotals> total_background(const Tagger& tagger, const TrainingSet& training);

/// Returns the words of `count` documents. Each is from one topic, and as long as a random one of `lengths`.
std::vector<std::vector<Token>> draw_documents(const TopicModel& model, std::size_t count,
                                               std::span<const std::size_t> lengths);

/// Real posts have features that the model's words do not give, such as punctuation. These would set the
/// labelled examples apart from the `drawn` ones, which therefore get each feature at least as often as
/// `shares` says. One of the next two functions gives those, by feature.
void add_loose_features(std::span<Example> drawn, std::span<const double> shares);

/// Returns the share of the earlier tagger's documents that had each of `features`, to which it adds its own.
std::vector<double> shares_by_idf(const Tagger& earlier, Vocabulary& features);
/// Returns the share of the `examples` that have each feature, leaving out the label that has it most, for
/// which it may be a real sign. If they have only one label, that is not left out.
std::vector<double> shares_beyond_best_label(std::span<const Example> examples, std::size_t num_features);

}  // namespace adlda
