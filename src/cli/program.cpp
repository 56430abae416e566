#include "cli/program.h"

#include <fmt/format.h>

#include <csignal>
#include <optional>

#include "base/machine.h"

#include "mpi_world.h"

namespace adlda {
namespace {

using Settings = std::map<std::string, std::string>;

// UCX, which some builds of Open MPI link, takes SIGHUP as it loads. Only this section runs early enough to
// see nohup.
struct sigaction inherited_hang_up;
[[gnu::section(".preinit_array"), gnu::used]] void (*const note_hang_up)() = [] {
  ::sigaction(SIGHUP, nullptr, &inherited_hang_up);
};

std::string first_difference(const Settings& theirs, const Settings& ours) {
  const auto shown = [](const Settings& settings, const std::string& name) {
    const auto found = settings.find(name);
    return found == settings.end() ? "not given" : found->second.empty() ? "given" : excerpt(found->second);
  };
  for (const Settings* side : {&theirs, &ours}) {
    for (const auto& [name, value] : *side) {
      if (theirs.contains(name) && ours.contains(name) && theirs.at(name) == ours.at(name)) continue;
      return fmt::format("{} is {} there and {} on rank 0", name, shown(theirs, name), shown(ours, name));
    }
  }
  return {};
}

}  // namespace

int run_program(std::string_view name, Launch launch, const std::function<int(Communicator&, Console&)>& body,
                int bad_input_status) {
  std::signal(SIGXFSZ, SIG_IGN);  // So that a write past `ulimit -f` is an error with a message.
  if (inherited_hang_up.sa_handler == SIG_IGN) std::signal(SIGHUP, SIG_IGN);
  std::unique_ptr<Communicator> ranks;
  try {
    ranks = launch == Launch::serial ? std::make_unique<SingleProcess>() : join_world();
    Console console(name, ranks->is_root());
    return body(*ranks, console);
  } catch (const std::exception& error) {
    const int status = dynamic_cast<const InputError*>(&error) != nullptr ? bad_input_status : exit_failed;
    const std::string message =
        dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
    const bool is_known_to_all = dynamic_cast<const KnownToAllRanks*>(&error) != nullptr ||
                                 dynamic_cast<const StoppedOnRequest*>(&error) != nullptr;
    if (!ranks || ranks->size() == 1 || is_known_to_all) {
      Console(name, !ranks || ranks->is_root()).error(message);
      return status;
    }
    Console(name, true).error(fmt::format("rank {} on {}: {}", ranks->rank(), host_name(), message));
    abort_world(status);
  }
}

void check_launcher(bool must_cooperate, Messages& messages) {
  const std::optional<std::string> variable = foreign_launcher();
  if (!variable) return;
  const std::string text = fmt::format(
      "started by a launcher that is not Open MPI's ({}), so each process takes itself for rank 0 of 1 and "
      "works alone; use Open MPI's mpirun (mpirun.openmpi on Debian) or srun --mpi=pmix, or unset that "
      "variable if each is a job of its own",
      *variable);
  if (must_cooperate) throw InputError(text);
  messages.warn(text);
}

// Different builds exchange this message to find out that they differ, so its layout must never change.
void check_ranks_agree(Communicator& ranks, const Settings& settings) {
  Bytes mine;
  put_string(mine, host_name());
  put_string(mine, build_name());
  for (const auto& [name, value] : settings) {
    put_string(mine, name);
    put_string(mine, value);
  }
  const std::vector<Bytes> all = gather(ranks, mine);
  run_on_root(ranks, [&] {
    for (std::size_t rank = 1; rank < all.size(); ++rank) {
      ByteReader in(all[rank]);
      const std::string who = fmt::format("rank {} on {}", rank, in.string());
      if (const std::string_view build = in.string(); build != build_name()) {
        throw InputError(
            fmt::format("{} runs adlda {}, and rank 0 on {} runs {}", who, build, host_name(), build_name()),
            "install the same build on every host");
      }
      Settings theirs;
      while (!in.done()) {
        const std::string name(in.string());
        theirs[name] = in.string();
      }
      if (theirs != settings) {
        throw InputError(fmt::format("{} has other options: {}", who, first_difference(theirs, settings)),
                         "give every rank the same command");
      }
    }
  });
}

}  // namespace adlda
