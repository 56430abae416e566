#pragma once

#include "io/file.h"
#include "model/exchange/import_options.h"

// The model of PLDA and ompi-lda: for each word a line with the word, a tab, and K counts between spaces.
namespace adlda {

std::string plda_row(std::string_view word, std::span<const TopicCount> row, std::size_t num_topics,
                     std::string (*format_count)(double));

void export_plda(const TopicModel& model, AtomicFile& file);
TopicModel import_plda(const std::string& path, const Options& options, bool takes_any_bytes = false);

}  // namespace adlda
