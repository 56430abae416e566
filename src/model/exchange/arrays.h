#pragma once

#include "io/file.h"
#include "model/topic_model.h"

// The model as dense arrays, for Python.
namespace adlda {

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

}  // namespace adlda
