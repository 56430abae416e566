#include "base/communicator.h"

namespace adlda {
namespace {

template <class Error>
class Agreed final : public Error, public KnownToAllRanks {
 public:
  explicit Agreed(const std::string& message) : Error(message) {}
};

}  // namespace

void for_each_part(Workers workers, const std::function<void(Part, std::size_t)>& task,
                   std::size_t min_parts) {
  const std::size_t num_ranks = workers.ranks.size();
  const std::size_t num_local = std::max(workers.threads.size(), min_parts);
  workers.threads.for_each(num_local, [&](std::size_t local, std::size_t worker) {
    task({local * num_ranks + workers.ranks.rank(), num_local * num_ranks}, worker);
  });
}

std::vector<Bytes> gather(Communicator& ranks, Bytes message) {
  std::vector<Bytes> outgoing(ranks.size());
  outgoing[0] = std::move(message);
  return ranks.exchange(std::move(outgoing));
}

std::string_view scatter(Communicator& ranks, std::vector<Bytes>& messages) {
  messages.resize(ranks.size());
  messages = ranks.exchange(std::move(messages));
  return messages[0];
}

std::int64_t sum_over(Communicator& ranks, std::int64_t value) {
  ranks.allreduce_sum(std::span(&value, 1));
  return value;
}

void stop_if_requested(Workers workers, const std::string& when) {
  if (workers.stop != nullptr && any_rank(workers.ranks, *workers.stop)) throw StoppedOnRequest(when);
}

void run_on_all_ranks(Communicator& ranks, const std::function<void()>& step) {
  if (ranks.size() == 1) return step();
  Bytes error;  // Its kind, then its message.
  try {
    step();
  } catch (const InputError& caught) {
    error = Bytes("I") + caught.what();
  } catch (const StoppedOnRequest& caught) {
    error = Bytes("S") + (caught.what() + StoppedOnRequest::prefix.size());
  } catch (const std::bad_alloc&) {
    error = "Frank " + std::to_string(ranks.rank()) + " is out of memory";
  } catch (const std::exception& caught) {
    error = Bytes("F") + caught.what();
  }
  if (!any_rank(ranks, !error.empty())) return;
  for (const Bytes& reported : ranks.all_gather(error)) {
    if (reported.starts_with('I')) throw Agreed<InputError>(reported.substr(1));
    if (reported.starts_with('S')) throw StoppedOnRequest(reported.substr(1));
    if (reported.starts_with('F')) throw Agreed<std::runtime_error>(reported.substr(1));
  }
}

void run_on_root(Communicator& ranks, const std::function<void()>& step) {
  run_on_all_ranks(ranks, [&] {
    if (ranks.is_root()) step();
  });
}

}  // namespace adlda
