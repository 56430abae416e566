#include "analysis/inference_settings.h"

#include "mixture/mixture_inferencer.h"
#include "variational/variational_inferencer.h"

namespace adlda {

InferenceSchedule schedule_of(std::size_t averaged_sweeps) {
  InferenceSchedule schedule;
  schedule.samples = divide_up(averaged_sweeps, schedule.chains);
  schedule.burn_in = divide_up(schedule.samples, 2);
  schedule.min_draws = 0;
  return schedule;
}

InferenceMethod method_for(const TopicModel& model, const InferenceSettings& settings) {
  if (settings.method) return *settings.method;
  switch (model.algorithm) {
    case Algorithm::gibbs:
      return InferenceMethod::gibbs;
    case Algorithm::batch_vb:
    case Algorithm::online_vb:
      return InferenceMethod::variational;
    case Algorithm::mixture:
      return InferenceMethod::mixture;
  }
  throw std::logic_error("an algorithm has no method of inference");
}

std::unique_ptr<Inferencer> make_inferencer(const TopicModel& model, const InferenceSettings& settings) {
  switch (method_for(model, settings)) {
    case InferenceMethod::gibbs:
      return make_gibbs_inferencer(model, settings.schedule, settings.seed);
    case InferenceMethod::variational:
      return make_variational_inferencer(model, settings.simd.value_or(supported_simd().back()));
    case InferenceMethod::mixture:
      return make_mixture_inferencer(model);
  }
  throw std::logic_error("a method of inference has no inferencer");
}

}  // namespace adlda
