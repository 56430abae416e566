#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/random.h"
#include "corpus/corpus.h"

namespace adlda {

/// One process with some threads.
struct Alone {
  explicit Alone(std::size_t num_threads = 1) : threads(num_threads) {}
  Workers workers() { return {ranks, threads}; }

  SingleProcess ranks;
  ThreadPool threads;
};

/// Each document as its tokens' word ids.
using WordIds = std::vector<std::vector<std::size_t>>;

Documents documents_of(const WordIds& documents);
/// Word i is spelt as the number i.
Corpus corpus_of(const WordIds& documents, std::size_t num_shards, Workers workers,
                 Storage storage = Storage::memory);

/// Documents of 1 to `longest` tokens, each drawn from two of `num_themes` runs of `words_each` words.
WordIds themed_documents(std::size_t count, std::size_t num_themes, std::size_t words_each,
                         std::size_t longest, std::uint64_t seed);

/// The p-value of Pearson's chi-square test. Outcomes are pooled, in order, until five are expected.
double chi_square_p(std::span<const int> observed, std::span<const double> probabilities);

std::vector<double> normalised(std::vector<double> weights);

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }

  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  std::filesystem::path write(std::string_view name, std::string_view contents) const;

 private:
  std::filesystem::path path_;
};

std::string contents_of(const std::filesystem::path& path);

}  // namespace adlda
