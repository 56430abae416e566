#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "model/model_counts.h"
#include "text/vocabulary.h"

namespace adlda {

/// What a model that is an update knows of its line.
struct Lineage {
  std::uint64_t root = 0;             // The fingerprint of the line's first model.
  std::uint64_t updates = 0;          // Since then.
  std::vector<double> latest_tokens;  // By topic: those of the last update's own text, but for stray words.

  void write(Bytes& out) const;
  static Lineage read(ByteReader& in);
};

/// Of a model's words and counts. Never 0.
std::uint64_t fingerprint_of(const Vocabulary& words,
                             const std::function<void(const RowVisitor&)>& for_each_row);

/// A line of models as mixes name it.
std::string line_name(std::uint64_t root);

}  // namespace adlda
