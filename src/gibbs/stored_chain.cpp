#include "gibbs/stored_chain.h"

#include "base/random.h"
#include "corpus/in_order.h"

namespace adlda {
namespace {

/// The topics of each shard's documents, to be asked for in order. Those outside the sample have none.
class TopicsInOrder {
 public:
  TopicsInOrder(Chain& chain, const Sharding& sharding, DocumentSample sample, ThreadPool& threads)
      : shards_(chain.shards().size()), sharding_(sharding), sample_(sample), threads_(threads) {
    threads.for_each(shards_.size(), [&](std::size_t local, std::size_t) {
      shards_[local].assignments.emplace(chain.shards()[local]);
    });
  }

  std::span<TopicId> of(std::size_t local, std::size_t index) {
    if (!sample_.takes(sharding_.document_at(local, index))) return {};
    return shards_[local].assignments->of(shards_[local].next++);
  }
  void store() {
    threads_.for_each(shards_.size(),
                      [&](std::size_t local, std::size_t) { shards_[local].assignments->store(); });
  }

 private:
  struct Cursor {
    std::optional<Assignments> assignments;
    std::size_t next = 0;
  };
  std::vector<Unshared<Cursor>> shards_;
  Sharding sharding_;
  DocumentSample sample_;
  ThreadPool& threads_;
};

}  // namespace

bool DocumentSample::takes(std::uint64_t document) const { return combine(seed, document) % one_in == 0; }

void save_chain(Chain& chain, const Corpus& corpus, DocumentSample sample, Workers workers,
                const std::function<void(const Bytes&)>& write) {
  TopicsInOrder assignments(chain, corpus.sharding, sample, workers.threads);
  const double mean_length = 1 + corpus.totals.tokens / static_cast<double>(corpus.totals.documents);
  const auto documents_per_piece = static_cast<std::size_t>(1 + 1e6 / mean_length);
  gather_in_order(
      corpus.sharding, workers, corpus.totals.documents, documents_per_piece,
      [&](std::size_t local, std::size_t index, Bytes& data) {
        const std::span<TopicId> topics = assignments.of(local, index);
        data.assign(reinterpret_cast<const char*>(topics.data()), topics.size_bytes());
      },
      write);
}

void restore_chain(Chain& chain, const Corpus& corpus, DocumentSample sample, Workers workers,
                   const std::function<Bytes()>& read) {
  {
    TopicsInOrder assignments(chain, corpus.sharding, sample, workers.threads);
    scatter_in_order(corpus.sharding, workers, corpus.totals.documents, read,
                     [&](std::size_t local, std::size_t index, std::string_view data) {
                       const std::span<TopicId> topics = assignments.of(local, index);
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
