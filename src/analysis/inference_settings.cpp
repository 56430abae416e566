#include "analysis/inference_settings.h"

#include "cvb0/cvb0_inferencer.h"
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
  const bool is_imported = !model.foreign_options.empty();
  switch (model.algorithm) {
    case Algorithm::gibbs:
      return settings.prefers_gibbs ? InferenceMethod::gibbs : InferenceMethod::cvb0;
    case Algorithm::batch_vb:
    case Algorithm::online_vb:
      return is_imported && !settings.prefers_gibbs ? InferenceMethod::cvb0 : InferenceMethod::variational;
    case Algorithm::mixture:
      return InferenceMethod::mixture;
  }
  throw std::logic_error("an algorithm has no method of inference");
}

std::unique_ptr<Inferencer> make_inferencer(const TopicModel& model, const InferenceSettings& settings) {
  const Simd simd = settings.simd.value_or(supported_simd().back());
  switch (method_for(model, settings)) {
    case InferenceMethod::cvb0:
      return make_cvb0_inferencer(model, simd);
    case InferenceMethod::gibbs:
      return make_gibbs_inferencer(model, settings.schedule, settings.seed);
    case InferenceMethod::variational:
      return make_variational_inferencer(model, simd);
    case InferenceMethod::mixture:
      return make_mixture_inferencer(model);
  }
  throw std::logic_error("a method of inference has no inferencer");
}

}  // namespace adlda
