#include "corpus/terms.h"

#include "base/random.h"

#include "support/catch.h"

namespace adlda {

TEST_CASE("terms come back from their packing bit for bit", "[corpus]") {
  RandomStream random(1);
  std::vector<Term> terms;
  for (int i = 0; i < 2000; ++i) {
    const std::array weights{1.0, std::floor(1e13 * random.uniform()), random.uniform(),
                             double{random.uniform_float()}};
    terms.push_back({word_at(random.next() >> (35 + i % 29)), weights.at(i % 4)});
  }
  Bytes packed;
  put_terms(packed, terms);
  ByteReader in(packed);
  std::vector<Term> unpacked;
  append_terms(in, unpacked);
  CHECK(in.done());
  CHECK(unpacked == terms);
}

TEST_CASE("rounding has no bias, and depends only on the document", "[corpus]") {
  double sum = 0;
  constexpr int documents = 40'000;
  for (std::size_t word = 1; word <= documents; ++word) {
    std::vector<Term> terms{{word_at(0), 0.3}, {word_at(word), 2}};
    std::vector<Term> again = terms;
    round_weights(terms);
    round_weights(again);
    REQUIRE(terms == again);
    sum += total_weight(terms);
  }
  CHECK(sum / documents == Approx(2.3).margin(0.007));  // Three standard errors.
}

}  // namespace adlda
