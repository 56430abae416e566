#pragma once

#include <string>

#include "io/file.h"
#include "model/exchange/import_options.h"
#include "model/exchange/vw_rows.h"
#include "model/topic_model.h"

namespace adlda {

// Other tools' forms of a model.

// The model as dense arrays, for Python.
/// p(word | topic), K × V, with the words in the order of `export_words`.
void export_npy(const TopicModel& model, AtomicFile& file);
/// One word a line.
void export_words(const TopicModel& model, AtomicFile& file);

struct DocumentMixes {
  std::vector<std::vector<double>> shares;
  std::vector<double> lengths;
};

/// A JSON object with the arguments of `pyLDAvis.prepare`.
void export_pyldavis(const TopicModel& model, const DocumentMixes& documents, AtomicFile& file);

// `word TAB topic TAB count` for each cell that is not 0.
void export_counts(const TopicModel& model, AtomicFile& file);
TopicModel import_counts(const std::string& path, const Options& options, FileGuard& guard);

/// Whole counts as integers, and others with the digits that give the same double back.
std::string exact_count(double count);

// The model of PLDA and ompi-lda: for each word a line with the word, a tab, and K counts between spaces.
std::string plda_row(std::string_view word, std::span<const TopicCount> row, std::size_t num_topics,
                     std::string (*format_count)(double));

void export_plda(const TopicModel& model, AtomicFile& file);
TopicModel import_plda(const std::string& path, const Options& options, FileGuard& guard,
                       bool takes_any_bytes = false);

// Vowpal Wabbit's readable model: a header, then for each hashed row its number and K counts plus rho.
/// The words of the result are the rows' numbers, unless `options` names a vocabulary.
TopicModel import_vw(const std::string& path, const Options& options, FileGuard& guard);
void export_vw(const TopicModel& model, std::optional<std::size_t> bits, AtomicFile& file,
               Messages& messages);

/// Whether the model's words are the numbers of 2^b rows, in order.
bool has_vw_rows(const TopicModel& model);

/// The value of the flag with this `id` in a model's `foreign_options`.
std::optional<std::string> foreign_option(std::string_view options, std::string_view id);

}  // namespace adlda
