#pragma once

#include <span>

#include "corpus/documents.h"
#include "counts/topic_word_counts.h"

namespace adlda {

/// What it does to the counts when whole documents move from the topics `before` to those `after`, with each
/// of their words counted once. The number K is no topic.
CountChanges document_changes(const Documents& documents, std::span<const TopicId> before,
                              std::span<const TopicId> after, Tiling tiling);

}  // namespace adlda
