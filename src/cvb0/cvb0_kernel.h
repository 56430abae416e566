#pragma once

#include <cstddef>
#include <span>

#include "base/simd.h"

namespace adlda {

/// The candidates of a document are padded with zeros to a multiple of this, and arrays of them are aligned.
constexpr std::size_t candidate_group = 16;

/// A distinct word of a document.
struct Cvb0Word {
  float weight;          // Its count in the document.
  float prior_mass;      // The sum of alpha_k phi_wk over all topics.
  float other_mass = 0;  // Scratch: the part of that sum which is not on the candidates.
  float scale = 0;       // Scratch.
};

/// One document's CVB0 (Asuncion, Welling, Smyth and Teh, 2009), with the topics held fixed. A pass sets
///   gamma_wk in proportion to phi_wk (alpha_k + N_k - gamma_wk), where N_k is the sum of weight_w gamma_wk,
/// for all words at once. Topics that are not candidates take part with N_k = 0.
struct Cvb0Document {
  std::span<Cvb0Word> words;
  std::size_t width;       // The padded number of candidates.
  const float* alpha;      // By candidate.
  const float* smoothing;  // By candidate: the part of phi_wk that comes from beta.
  float* phi;              // By word and candidate. It is given without the smoothing, which is then added.
  float* gamma;            // Scratch, by word and candidate.
  float* counts;           // The result, N_k, by candidate.
};

/// Starts from gamma_wk in proportion to alpha_k phi_wk. Every instruction set gives the same bits.
using Cvb0Kernel = void (*)(const Cvb0Document& document, std::size_t passes);
Cvb0Kernel cvb0_kernel(Simd simd);

}  // namespace adlda
