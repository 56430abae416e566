#include "model/curation.h"

#include <numeric>
#include <utility>

namespace adlda {

const CuratedTopic& Curation::of(std::size_t topic) const {
  static const CuratedTopic untouched;
  const auto found = topics.find(topic);
  return found == topics.end() ? untouched : found->second;
}

void Curation::apply(std::span<double> shares) const {
  if (shares.empty()) return;
  for (const auto& [topic, curated] : topics) {
    if (curated.merged_into) shares[to_index(*curated.merged_into)] += std::exchange(shares[topic], 0);
  }
  double hidden = 0;
  for (const auto& [topic, curated] : topics)
    hidden += curated.is_hidden ? std::exchange(shares[topic], 0) : 0;
  if (hidden == 0) return;
  const double rest = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share = rest > 0 ? share / rest : 0;
}

void Curation::write(Bytes& out) const {
  for (const auto& [topic, curated] : topics) {
    put_varint(out, topic);
    put_string(out, curated.name);
    put_varint(out, curated.seeds.size());
    for (const std::string& word : curated.seeds) put_string(out, word);
    put_varint(out, curated.is_hidden ? 1 : 0);
    put_varint(out, curated.merged_into ? to_index(*curated.merged_into) + 1 : 0);
  }
}

Curation Curation::read(std::string_view bytes, std::size_t num_topics) {
  Curation curation;
  for (ByteReader in(bytes); !in.done();) {
    CuratedTopic& curated = curation.topics[in.below(num_topics)];
    curated.name = in.string();
    curated.seeds.resize(in.count());
    for (std::string& word : curated.seeds) word = in.string();
    curated.is_hidden = in.below(2) == 1;
    if (const std::size_t target = in.below(num_topics + 1); target > 0)
      curated.merged_into = topic_at(target - 1);
  }
  for (const auto& [topic, curated] : curation.topics) {
    if (curated.merged_into && curation.of(to_index(*curated.merged_into)).merged_into)
      throw MalformedBytes();
  }
  return curation;
}

}  // namespace adlda
