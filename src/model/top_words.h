#pragma once

#include <vector>

#include "model/topic_model.h"

namespace adlda {

/// For each topic its likeliest words, the likeliest first, ties in byte order.
using TopWords = std::vector<std::vector<WordId>>;

/// `for_each_row` hands the rows of the counts to the visitor that it is given.
TopWords find_top_words(const std::function<void(const RowVisitor&)>& for_each_row, const Vocabulary& words,
                        std::size_t num_topics, std::size_t limit);
TopWords find_top_words(const TopicModel& model, std::size_t limit);

/// Topics as lists of words, which is all that the coherence measures need of a model.
using WordLists = std::vector<std::vector<std::string>>;
WordLists spelt_out(const TopWords& top, const Vocabulary& words);

}  // namespace adlda
