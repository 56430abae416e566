#pragma once

#include "jobs/inference.h"
#include "python/packing.h"
#include "python/tables.h"

namespace adlda {

/// An immutable model, shared between calls on any threads.
class SharedModel {
 public:
  explicit SharedModel(TopicModel model) : state_(std::make_shared<State>(std::move(model))) {}

  const TopicModel& operator*() const { return state_->model; }
  const TopicModel* operator->() const { return &state_->model; }
  std::shared_ptr<const TopicModel> shared() const { return {state_, &state_->model}; }
  /// Built on first use, since it is as large as the model.
  const MixInferrer& inferrer() const {
    std::call_once(state_->made, [&] { state_->inferrer.emplace(state_->model, Options()); });
    return *state_->inferrer;
  }

 private:
  struct State {
    explicit State(TopicModel trained) : model(std::move(trained)) {}
    TopicModel model;
    std::once_flag made;
    std::optional<MixInferrer> inferrer;
  };
  std::shared_ptr<State> state_;
};

/// Runs `work(request, workers, call)` as a Call. It must capture by value, as `Call::run` asks.
template <class Work>
auto run_job(nb::handle host, Request request, Work work) {
  const auto call = std::make_shared<Call>(host);
  for (auto& [name, records] : request.supplied)
    records.open = [&call = *call, name = name](const Input& input) {
      return open_batches(call, name, input);
    };
  if constexpr (ADLDA_HAS_ARROW == 0)
    request.open_parquet = [&call = *call](const std::string& path) { return open_with_pyarrow(call, path); };
  return call->run([=](Workers workers) { return work(request, workers, *call); });
}

/// For work that needs no options and no threads.
template <class Work>
auto run_task(nb::handle host, Work work) {
  return std::make_shared<Call>(host)->run([=](Workers) { return work(); });
}

/// Defines `Index`, and the jobs on it.
void define_index(nb::module_& module);

}  // namespace adlda
