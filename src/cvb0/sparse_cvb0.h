#pragma once

#include "corpus/terms.h"
#include "cvb0/word_topics.h"
#include "model/topic_mix.h"

namespace adlda {

/// CVB0 over all topics, for a document with so many words and topics that a dense matrix of them would be
/// nearly all smoothing. Its time and memory are proportional to the entries of the document's words.
ExpectedCounts sparse_cvb0(const WordTopics& model, std::span<const Term> terms, std::size_t passes);

}  // namespace adlda
