#include "base/signals.h"

#include <unistd.h>

#include <array>
#include <csignal>

namespace adlda {
namespace {

constexpr std::array ending_signals{SIGTERM, SIGINT, SIGHUP, SIGXCPU};

std::array<std::atomic<const char*>, 16> open_drafts{};  // Over twice what any command has open.

void clean_up_and_end(int signal) {
  for (const std::atomic<const char*>& draft : open_drafts) {
    if (const char* const path = draft) ::unlink(path);
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Only a second Ctrl-C kills: Slurm and mpirun both send SIGTERM, so one stop request can arrive twice.
void request_stop(int signal) {
  stop_signalled = true;
  if (signal == SIGINT) std::signal(SIGINT, clean_up_and_end);
}

/// An ignored signal stays ignored, such as SIGHUP under nohup.
void handle_unless_ignored(int signal, void (*handler)(int)) {
  struct sigaction before {};
  ::sigaction(signal, nullptr, &before);
  if (before.sa_handler != SIG_IGN) std::signal(signal, handler);
}

}  // namespace

void stop_on_signals() {
  std::signal(SIGUSR1, request_stop);
  for (const int signal : ending_signals) handle_unless_ignored(signal, request_stop);
  std::signal(SIGPIPE, SIG_IGN);
}

void clean_up_on_signals() {
  for (const int signal : ending_signals) handle_unless_ignored(signal, clean_up_and_end);
  handle_unless_ignored(SIGPIPE, clean_up_and_end);
}

RemovedOnSignal::RemovedOnSignal(const char* path) {
  for (std::atomic<const char*>& slot : open_drafts) {
    if (const char* vacant = nullptr; !slot.compare_exchange_strong(vacant, path)) continue;
    slot_ = &slot;
    return;
  }
}

RemovedOnSignal::~RemovedOnSignal() {
  if (slot_ != nullptr) *slot_ = nullptr;
}

}  // namespace adlda
