#include "gibbs/stored_chain.h"

#include "base/random.h"
#include "corpus/in_order.h"

namespace adlda {
namespace {

/// The topics of this rank's documents, to be asked for in order. Those outside the sample have none.
class TopicsInOrder {
 public:
  TopicsInOrder(Chain& chain, const Sharding& sharding, DocumentSample sample)
      : shards_(chain.shards().begin(), chain.shards().end()),
        next_(shards_.size()),
        sharding_(sharding),
        sample_(sample) {}

  std::span<TopicId> of(std::uint64_t document) {
    if (!sample_.takes(document)) return {};
    const std::size_t local = sharding_.local_shard_of(document);
    return shards_[local].of(next_[local]++);
  }
  void store() {
    for (Assignments& shard : shards_) shard.store();
  }

 private:
  std::vector<Assignments> shards_;
  std::vector<std::size_t> next_;
  Sharding sharding_;
  DocumentSample sample_;
};

}  // namespace

bool DocumentSample::takes(std::uint64_t document) const { return combine(seed, document) % one_in == 0; }

void save_chain(Chain& chain, const Corpus& corpus, DocumentSample sample, Communicator& ranks,
                const std::function<void(const Bytes&)>& write) {
  TopicsInOrder assignments(chain, corpus.sharding, sample);
  const double mean_length = 1 + corpus.totals.tokens / static_cast<double>(corpus.totals.documents);
  const auto documents_per_piece = static_cast<std::size_t>(1 + 1e6 / mean_length);
  gather_in_order(
      corpus.sharding, ranks, corpus.totals.documents, documents_per_piece,
      [&](std::uint64_t document, Bytes& data) {
        const std::span<TopicId> topics = assignments.of(document);
        data.assign(reinterpret_cast<const char*>(topics.data()), topics.size_bytes());
      },
      write);
}

void restore_chain(Chain& chain, const Corpus& corpus, DocumentSample sample, Communicator& ranks,
                   const std::function<Bytes()>& read) {
  {
    TopicsInOrder assignments(chain, corpus.sharding, sample);
    scatter_in_order(corpus.sharding, ranks, corpus.totals.documents, read,
                     [&](std::uint64_t document, std::string_view data) {
                       const std::span<TopicId> topics = assignments.of(document);
                       if (data.size() != topics.size_bytes()) throw MalformedBytes();
                       data.copy(reinterpret_cast<char*>(topics.data()), data.size());
                       for (const TopicId topic : topics) {
                         if (to_index(topic) >= chain.counts().tiling.num_topics) throw MalformedBytes();
                       }
                     });
    assignments.store();
  }
  chain.recount();
}

}  // namespace adlda
