#include "corpus/document_stream.h"

#include <numeric>

#include "support/catch.h"

namespace adlda {

TEST_CASE("a shuffled pass over documents on disk gives each once, well mixed", "[corpus]") {
  constexpr std::size_t count = 200'001;
  Documents documents(Storage::disk);
  for (std::size_t i = 0; i < count; ++i) documents.add(std::vector<Term>{{word_at(i), 2}});
  DocumentStream stream(documents, 7);
  Bytes packed;
  for (std::size_t taken = 0; taken < count; taken += 999) stream.take(999, packed);
  std::vector<Term> terms;
  for (ByteReader in(packed); !in.done();) append_terms(in, terms);

  const auto in_first_half = std::count_if(terms.begin(), terms.begin() + 256,
                                           [](Term term) { return to_index(term.word) < count / 2; });
  CHECK(in_first_half == Approx(128).margin(35));
  CHECK(terms.size() == count);
  collect(terms);
  CHECK(terms.size() == count);
}

}  // namespace adlda
