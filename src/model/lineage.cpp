#include "model/lineage.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"

namespace adlda {

std::optional<std::uint64_t> Lineage::origin_of(std::size_t topic) const {
  const auto later = std::ranges::upper_bound(history, topic, {}, &UpdateRecord::num_topics_before);
  return later == history.begin() ? std::nullopt : std::optional(std::prev(later)->id);
}

void Lineage::write(Bytes& out) const {
  put_fixed(out, root);
  put_varint(out, updates);
  put_varint(out, latest_tokens.size());
  for (const double tokens : latest_tokens) put_amount(out, tokens);
}

Lineage Lineage::read(ByteReader& in) {
  Lineage lineage{in.fixed<std::uint64_t>(), in.varint(), std::vector<double>(in.count())};
  for (double& tokens : lineage.latest_tokens) tokens = in.amount();
  return lineage;
}

std::uint64_t fingerprint_of(const Vocabulary& words, const Rows& for_each_row) {
  std::uint64_t hash = 1;
  for_each_row([&](WordId word, std::span<const TopicCount> row) {
    hash = hash_bytes({reinterpret_cast<const char*>(row.data()), row.size_bytes()},
                      hash_bytes(words[word], hash));
  });
  return hash | 1;
}

std::string lineage_name(std::uint64_t root) { return fmt::format("m{:08x}", root >> 32); }

}  // namespace adlda
