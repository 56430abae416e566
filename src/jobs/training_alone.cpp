#include "jobs/training_alone.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "run/memory_check.h"
#include "train/seeds.h"

namespace adlda {

TrainedModel train_alone(const TrainOptions& options, const TopicModel* earlier, Workers workers,
                         TrainingObserver& progress, Messages& messages) {
  const RunSettings settings = resolve_settings(model_options_of(options, workers.ranks), nullptr, earlier,
                                                {workers.threads.size(), supported_simd().back()}, messages);
  RecordStream records(options.read, text_options_of(options, settings, earlier),
                       earlier != nullptr ? &earlier->text : nullptr, workers, messages);
  const bool evaluates = options.eval_every.has_value();
  TrainingSession session(records, settings, earlier,
                          {.corpus_name = fmt::to_string(fmt::join(options.read.paths, ", ")),
                           .eval_every = options.eval_every,
                           .count_copies = evaluates},
                          workers, messages);
  describe_words_and_copies(session.corpus(), messages);
  check_memory(session.memory_needed(), workers.ranks, messages);
  session.run({&progress});
  TrainedModel trained{session.model(), {}, session.sweeps_done()};
  if (evaluates) trained.scores = session.score(session.top_words());
  return trained;
}

}  // namespace adlda
