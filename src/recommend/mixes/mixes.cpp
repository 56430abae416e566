#include "recommend/mixes/mixes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/hash.h"
#include "recommend/duplicate_chains.h"

namespace adlda {

void Mixes::add(std::string id, std::span<const MixEntry> entries) {
  ids_.push_back(std::move(id));
  entries_.insert(entries_.end(), entries.begin(), entries.end());
  starts_.push_back(entries_.size());
}

std::uint64_t Mixes::fingerprint() const {
  std::uint64_t hash = hash_bytes(as_chars(std::span(entries_)));
  for (const std::string& id : ids_) hash = hash_bytes(id, hash);
  return hash;
}

void check_comparable(const Mixes& first, const Mixes& second, std::string_view names, Messages& messages) {
  auto lineages = first.lineages;
  lineages.insert(second.lineages.begin(), second.lineages.end());
  if (lineages.size() > 1) {
    return messages.warn(
        fmt::format("the mixes of {} come from unrelated models ({}), whose topic numbers mean different "
                    "things; infer all with one model, or with its updates",
                    names, excerpt(fmt::to_string(fmt::join(lineages, ", ")))));
  }
  auto origins = first.origins;
  origins.insert(second.origins.begin(), second.origins.end());
  const auto clash = std::ranges::adjacent_find(origins, {}, [](const auto& origin) { return origin.first; });
  if (clash == origins.end() || lineages.empty()) return;
  throw InputError(
      fmt::format("the mixes of {} come from two updates that each added a topic {} of their own", names,
                  clash->first),
      "infer again, with the model in use, those of the update that was abandoned");
}

}  // namespace adlda
