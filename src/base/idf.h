#pragma once

#include <cmath>

namespace adlda {

/// The inverse document frequency ln(N / df), or 0 for a word that no document has.
inline double idf(double documents, double frequency) {
  return frequency > 0 && frequency < documents ? std::log(documents / frequency) : 0;
}

/// The same as scikit-learn smooths it, for vectors that are compared: a new word counts most, and a word in
/// every document still counts.
inline double smooth_idf(double documents, double frequency) { return 1 + idf(documents + 1, frequency + 1); }

}  // namespace adlda
