#include "run/memory_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/machine.h"
#include "base/strings.h"
#include "options/table.h"

namespace adlda {

MemoryNeed MemoryNeed::of_training(std::uint64_t bytes) {
  return {bytes, "training",
          fmt::format("use more hosts, fewer topics, or {} to drop rare words; or try it with {}",
                      opt::min_docs, opt::no_memory_check)};
}

void check_memory(const MemoryNeed& own, Communicator& ranks, Messages& messages) {
  Bytes mine;
  for (const MemoryLimit& limit : memory_limits()) {
    put_string(mine, host_name() + (limit.name.empty() ? "" : " under " + limit.name));
    put_varint(mine, own.bytes);
    put_varint(mine, limit.available);
  }
  const std::vector<Bytes> by_rank = gather(ranks, mine);
  run_on_root(ranks, [&] {
    struct Demand {
      double needed = 0;
      double available = 0;
    };
    std::map<std::string_view, Demand> by_limit;
    for (const Bytes& limits : by_rank) {
      for (ByteReader in(limits); !in.done();) {
        Demand& demand = by_limit[in.string()];
        demand.needed += static_cast<double>(in.varint());
        demand.available = static_cast<double>(in.varint());
      }
    }
    const auto& [place, demand] = *std::ranges::max_element(
        by_limit, {}, [](const auto& entry) { return entry.second.needed / (1 + entry.second.available); });
    const std::string need = fmt::format("{} needs about {} more memory on {}, which has {} available",
                                         own.work, as_size(demand.needed), place, as_size(demand.available));
    if (demand.needed > demand.available) throw InputError(need, own.remedy);
    constexpr double notable_share = 0.1;
    if (demand.needed >= notable_share * demand.available) {
      messages.note(need);
    } else {
      messages.detail(need);
    }
  });
}

}  // namespace adlda
