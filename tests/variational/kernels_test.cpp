#include <cmath>

#include "base/random.h"
#include "support/catch.h"
#include "variational/document_fit.h"
#include "variational/reference_kernels.h"

namespace adlda {

TEST_CASE("the vector digamma and its exponential agree with Boost's", "[variational]") {
  const VariationalKernels kernels = vector_kernels(GENERATE(from_range(supported_simd())));
  AlignedVector<float> in(1024);
  for (std::size_t i = 0; i < in.size(); ++i) in[i] = 1e-12F * std::pow(1.06F, static_cast<float>(i));
  const AlignedVector<float> scales(in.size(), 0.5F);
  AlignedVector<float> fast(in.size());
  AlignedVector<float> plain(in.size());

  kernels.digamma(in.data(), fast.data(), in.size());
  reference_kernels().digamma(in.data(), plain.data(), in.size());
  for (std::size_t i = 0; i < in.size(); ++i) REQUIRE(fast[i] == Approx(plain[i]).epsilon(1e-6).margin(1e-6));
  kernels.exp_digamma(in.data(), scales.data(), 1e-14F, fast.data(), in.size());
  reference_kernels().exp_digamma(in.data(), scales.data(), 1e-14F, plain.data(), in.size());
  for (std::size_t i = 0; i < in.size(); ++i) REQUIRE(fast[i] == Approx(plain[i]).epsilon(1e-5));
}

TEST_CASE("the vector E-step agrees with the plain one", "[variational]") {
  const Simd simd = GENERATE(from_range(supported_simd()));
  const std::size_t topics = GENERATE(1, 7, 100, 1001);
  CAPTURE(name_of(simd), topics);
  RandomStream random(topics);
  const std::size_t stride = padded_topics(topics);
  const std::vector<Term> terms{{word_at(0), 1}, {word_at(1), 2.5}, {word_at(2), 40}};
  AlignedVector<float> rows(terms.size() * stride);
  for (float& value : rows) value = 1e-6F + std::pow(random.uniform_float(), 8.0F);

  const auto results = [&](const VariationalKernels& kernels) {
    DocumentFit fit(kernels, {0, 6}, {std::vector(topics, 0.3), 1});
    fit.fit(terms, [&](std::size_t i) { return &rows[i * stride]; });
    AlignedVector<double> sums(stride);
    fit.add_term_counts(2, 0x1p-30, sums.data());
    std::vector<double> all(fit.gamma().begin(), fit.gamma().end());
    for (const double sum : sums) all.push_back(sum * 0x1p-30);
    return all;
  };
  CHECK_THAT(results(vector_kernels(simd)),
             Catch::Matchers::Approx(results(reference_kernels())).epsilon(1e-4).margin(1e-7));
}

}  // namespace adlda
