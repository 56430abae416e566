#pragma once

#include "gibbs/histograms.h"
#include "model/priors.h"

// The joint likelihood of words and assignments, and the priors that raise it. It is a product of
// Dirichlet-multinomials: one for each document over the topics, and one for each topic over the words.
namespace adlda {

/// ln p(z | alpha)
double log_likelihood_of_documents(const DocumentHistograms& documents, const Priors& priors);

/// ln p(w | z, beta). `cells` is the histogram of `counts`. `word_prior` adds to beta.
double log_likelihood_of_words(const TopicWordCounts& counts, const Histogram& cells, double beta,
                               WeightedCounts word_prior);

// Some steps of the fixed point in Minka's "Estimating a Dirichlet distribution" (2000).
void improve_alpha(const DocumentHistograms& documents, std::vector<double>& alpha);
void improve_beta(const TopicWordCounts& counts, const Histogram& cells, double& beta);

}  // namespace adlda
