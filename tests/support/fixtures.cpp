#include "support/fixtures.h"

#include <fcntl.h>

#include <boost/math/special_functions/gamma.hpp>
#include <numeric>

namespace adlda {
namespace {

class IdReader final : public RecordReader {
 public:
  explicit IdReader(const WordIds& documents) : documents_(documents) {}
  bool next(Record& record) override {
    if (next_ == documents_.size()) return false;
    for (const std::size_t word : documents_[next_++]) record.text += std::to_string(word) + ' ';
    return true;
  }

 private:
  const WordIds& documents_;
  std::size_t next_ = 0;
};

}  // namespace

Documents documents_of(const WordIds& documents) {
  Documents packed;
  for (const std::vector<std::size_t>& words : documents) {
    std::vector<Term> terms(words.size());
    std::ranges::transform(words, terms.begin(), [](std::size_t word) { return Term{word_at(word), 1}; });
    collect(terms);
    packed.add(terms);
  }
  return packed;
}

Corpus corpus_of(const WordIds& documents, std::size_t num_shards, Workers workers, Storage storage) {
  RecordStream records(Source::of(std::make_unique<IdReader>(documents)), workers);
  return load_corpus(records, {num_shards, storage}, workers);
}

WordIds themed_documents(std::size_t count, std::size_t num_themes, std::size_t words_each,
                         std::size_t longest, std::uint64_t seed) {
  RandomStream random(seed);
  WordIds documents(count);
  for (std::vector<std::size_t>& words : documents) {
    const std::array themes{random.below(num_themes), random.below(num_themes)};
    words.resize(1 + random.below(longest));
    for (std::size_t& word : words)
      word = themes.at(random.below(2)) * words_each + random.below(1 + random.below(words_each));
  }
  return documents;
}

double chi_square_p(std::span<const int> observed, std::span<const double> probabilities) {
  const double draws = std::accumulate(observed.begin(), observed.end(), 0.0);
  std::vector<std::pair<double, double>> bins(1);  // Seen and expected.
  for (std::size_t i = 0; i < observed.size(); ++i) {
    if (bins.back().second >= 5) bins.emplace_back();
    bins.back() = {bins.back().first + observed[i], bins.back().second + draws * probabilities[i]};
  }
  if (bins.back().second < 5) {
    const auto [seen, expected] = bins.back();
    bins.pop_back();
    bins.back() = {bins.back().first + seen, bins.back().second + expected};
  }
  double statistic = 0;
  for (const auto& [seen, expected] : bins) statistic += (seen - expected) * (seen - expected) / expected;
  return boost::math::gamma_q(static_cast<double>(bins.size() - 1) / 2, statistic / 2);
}

std::vector<double> normalised(std::vector<double> weights) {
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

TemporaryFolder::TemporaryFolder() {
  std::string pattern = std::filesystem::temp_directory_path() / "adlda-test-XXXXXX";
  path_ = ::mkdtemp(pattern.data());
}

std::filesystem::path TemporaryFolder::write(std::string_view name, std::string_view contents) const {
  File(path_ / name, O_WRONLY | O_CREAT | O_TRUNC).write(contents);
  return path_ / name;
}

std::string contents_of(const std::filesystem::path& path) {
  const File file(path, O_RDONLY);
  return file.read_at(0, file.size());
}

}  // namespace adlda
